package dev.postern.operator.spawner;

import dev.postern.crds.Reason;
import dev.postern.forge.IssueTracker;
import dev.postern.protocol.plan.RepoName;
import java.util.HashSet;
import java.util.Set;

/** Records one Event on the spawner for each label or review that starts no run, however many polls see it. */
final class IgnoredRequests {
    private record Reported(long issue, String occasion) {}

    private final RepoName repo;
    private final Set<Reported> reported = new HashSet<>();

    IgnoredRequests(RepoName repo) {
        this.repo = repo;
    }

    /** @param occasion tells this labelling from the issue's others */
    void label(SpawnerStore store, long issue, String occasion, String label, String actor, String why) {
        report(
                store,
                new Reported(issue, occasion),
                Reason.LABEL_IGNORED,
                "The label %s that %s put on %s#%d starts no run: %s.".formatted(label, name(actor), repo, issue, why));
    }

    void review(SpawnerStore store, long issue, long pullRequest, IssueTracker.IgnoredReview review) {
        report(
                store,
                new Reported(issue, review.id()),
                Reason.REVIEW_IGNORED,
                "The review by %s of %s#%d, the pull request for issue %d, starts no run: %s."
                        .formatted(name(review.author()), repo, pullRequest, issue, review.reason()));
    }

    void forgetAllBut(Set<Long> issues) {
        reported.removeIf(earlier -> !issues.contains(earlier.issue()));
    }

    private void report(SpawnerStore store, Reported request, Reason reason, String message) {
        if (!reported.contains(request)) {
            store.warn(reason, repo + "#" + request.issue() + " " + request.occasion(), message);
            reported.add(request);
        }
    }

    private static String name(String user) {
        return user.isEmpty() ? "an unknown user" : user;
    }
}
