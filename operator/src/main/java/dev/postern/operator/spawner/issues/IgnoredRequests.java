package dev.postern.operator.spawner.issues;

import dev.postern.crds.Reason;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueComments;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.protocol.remote.RepoName;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;

/** Records one Event on the spawner for each label, command or review that starts no run, however many polls see it. */
final class IgnoredRequests {
    /** Anyone can comment. A request that is forgotten and seen again costs only an attempt to create the same Event. */
    private static final int MAX_REMEMBERED = 1_000;

    private record Ignored(long issue, String id) {}

    private final RepoName repo;
    private final SequencedSet<Ignored> reported = new LinkedHashSet<>();

    IgnoredRequests(RepoName repo) {
        this.repo = repo;
    }

    /** @param id distinguishes this use of the label from others on the same issue */
    void label(Claims claims, long issue, String id, String actor, String reason) {
        report(
                claims.store(),
                new Ignored(issue, id),
                Reason.LABEL_IGNORED,
                "The label %s that %s put on %s#%d starts no run: %s."
                        .formatted(claims.spec().label(), displayName(actor), repo, issue, reason));
    }

    /** For a label that stays on its issue, and starts a run once the cause is gone. */
    void waitingLabel(Claims claims, long issue, String reason) {
        report(
                claims.store(),
                new Ignored(issue, "waiting"),
                Reason.LABEL_IGNORED,
                "The label %s on %s#%d starts no run yet, because %s."
                        .formatted(claims.spec().label(), repo, issue, reason));
    }

    void review(SpawnerStore store, Claim claim, String id, String author, String reason) {
        report(
                store,
                new Ignored(claim.number(), id),
                Reason.REVIEW_IGNORED,
                "The review by %s of %s#%d, the pull request for issue %d, starts no run: %s."
                        .formatted(displayName(author), repo, claim.pullRequest(), claim.number(), reason));
    }

    void command(SpawnerStore store, IssueComments.Comment command, String reason) {
        report(
                store,
                new Ignored(command.issue(), CommandReader.idOf(command)),
                Reason.COMMAND_IGNORED,
                "The command by %s on %s#%d starts no run: %s."
                        .formatted(displayName(command.remark().author()), repo, command.issue(), reason));
    }

    void retainOnly(Set<Long> issues) {
        reported.removeIf(request -> !issues.contains(request.issue()));
    }

    private void report(SpawnerStore store, Ignored request, Reason reason, String message) {
        if (!reported.contains(request)) {
            store.recordWarning(reason, repo + "#" + request.issue() + " " + request.id(), message);
            reported.add(request);
            if (reported.size() > MAX_REMEMBERED) {
                reported.removeFirst();
            }
        }
    }

    private static String displayName(String user) {
        return user.isEmpty() ? "an unknown user" : user;
    }
}
