package dev.postern.operator.spawner;

import dev.postern.forge.Tracker;
import dev.postern.protocol.RepoName;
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
    void label(Desk desk, long issue, String occasion, String label, String actor, String why) {
        report(
                desk,
                new Reported(issue, occasion),
                "LabelIgnored",
                "The label %s that %s put on %s#%d starts no run: %s.".formatted(label, name(actor), repo, issue, why));
    }

    void review(Desk desk, long issue, long pullRequest, Tracker.IgnoredReview review) {
        report(
                desk,
                new Reported(issue, review.id()),
                "ReviewIgnored",
                "The review by %s of %s#%d, the pull request for issue %d, starts no run: %s."
                        .formatted(name(review.author()), repo, pullRequest, issue, review.why()));
    }

    void forgetAllBut(Set<Long> issues) {
        reported.removeIf(earlier -> !issues.contains(earlier.issue()));
    }

    private void report(Desk desk, Reported request, String reason, String message) {
        if (!reported.contains(request)) {
            desk.warn(reason, repo + "#" + request.issue() + " " + request.occasion(), message);
            reported.add(request);
        }
    }

    private static String name(String user) {
        return user.isEmpty() ? "an unknown user" : user;
    }
}
