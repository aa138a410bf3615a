package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FollowUpsTest extends IssueWorkerFixture {
    @Test
    void aFailedCheckStartsOneFollowUpWithTheEndOfItsLogFetchedWithoutTheCredential() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue().edit("edited later");
        try (Server storage = new Server(
                _ -> Server.Response.text(200, "text/plain", "early\n" + "noise\n".repeat(100_000) + "the cause\n"))) {
            github.feedback().addCheck("docs", "success", "");
            github.feedback().addCheck("build", "failure", storage.url());

            poll();
            poll();
            assertThat(issue.labels()).containsExactly("agent-working");
            store.endRunningAgents(PULL, null);
            poll();
            poll();

            assertThat(storage.requests())
                    .singleElement()
                    .matches(request -> request.header("Authorization").isEmpty());
        }
        assertThat(releasedParameters("issue_body")).containsExactly("as labelled", "as labelled");
        assertThat(releasedParameters("follow_up").getLast())
                .contains("untrusted", "The check build failed", "the cause")
                .doesNotContain("early", "docs");
        assertThat(issue.labels()).isEmpty();
    }

    @Test
    void onlyAWritersLatestReviewAndOwnCommentsStartFollowUpsUpToMaxRounds() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue();
        github.feedback().addReview("outsider", "CHANGES_REQUESTED", "outsider's review", Map.of());
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "withdrawn", Map.of());
        github.feedback().addReview(WRITER, "APPROVED", "", Map.of());
        poll();
        assertThat(store.released).hasSize(1);

        for (int round = 1; round <= 3; round++) {
            github.feedback()
                    .addReview(
                            WRITER,
                            "CHANGES_REQUESTED",
                            "round " + round,
                            Map.of(WRITER, "rename this", "outsider", "outsider's reply"));
            poll();
            github.feedback().pushNewCommit();
            store.endRunningAgents(PULL, null);
        }

        assertThat(store.released).hasSize(3);
        assertThat(releasedParameters("follow_up").getLast())
                .contains("round 2", "rename this")
                .doesNotContain("round 1", "outsider", "withdrawn");
        assertThat(issue.labels()).containsExactly("agent-blocked");
        assertThat(issue.comments()).singleElement().asString().contains("maxRounds");
    }

    @Test
    void closingThePullRequestDuringAFollowUpEndsTheClaimWithoutBlocking() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue();
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "more", Map.of());
        poll();
        github.feedback().close();
        store.endRunningAgents(null, "closed or merged");

        poll();

        assertThat(issue.labels()).isEmpty();
        assertThat(store.status().issues()).isEmpty();
    }

    @Test
    void closingThePullRequestEndsTheClaim() throws RunFailure {
        openWatchedIssue();
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "late", Map.of());
        github.feedback().close();

        poll();

        assertThat(store.released).hasSize(1);
        assertThat(store.status().issues()).isEmpty();
    }
}
