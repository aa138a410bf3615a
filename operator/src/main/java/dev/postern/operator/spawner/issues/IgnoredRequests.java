package dev.postern.operator.spawner.issues;

import dev.postern.crds.Reason;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.protocol.plan.RepoName;
import java.util.HashSet;
import java.util.Set;

/** Records one Event on the spawner for each label or review that starts no run, however many polls see it. */
final class IgnoredRequests {
    private record Request(long issue, String id) {}

    private final RepoName repo;
    private final Set<Request> reported = new HashSet<>();

    IgnoredRequests(RepoName repo) {
        this.repo = repo;
    }

    /** @param id distinguishes this use of the label from others on the same issue */
    void label(Claims claims, long issue, String id, String actor, String reason) {
        report(
                claims.store(),
                new Request(issue, id),
                Reason.LABEL_IGNORED,
                "The label %s that %s put on %s#%d starts no run: %s."
                        .formatted(claims.spec().label(), displayName(actor), repo, issue, reason));
    }

    void review(SpawnerStore store, Claim claim, IssueTracker.IgnoredReview review) {
        report(
                store,
                new Request(claim.number(), review.id()),
                Reason.REVIEW_IGNORED,
                "The review by %s of %s#%d, the pull request for issue %d, starts no run: %s."
                        .formatted(
                                displayName(review.author()),
                                repo,
                                claim.pullRequest(),
                                claim.number(),
                                review.reason()));
    }

    void retainOnly(Set<Long> issues) {
        reported.removeIf(request -> !issues.contains(request.issue()));
    }

    private void report(SpawnerStore store, Request request, Reason reason, String message) {
        if (!reported.contains(request)) {
            store.recordWarning(reason, repo + "#" + request.issue() + " " + request.id(), message);
            reported.add(request);
        }
    }

    private static String displayName(String user) {
        return user.isEmpty() ? "an unknown user" : user;
    }
}
