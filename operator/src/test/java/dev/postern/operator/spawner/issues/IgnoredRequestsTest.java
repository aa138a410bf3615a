package dev.postern.operator.spawner.issues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.kit.github.GitHubIssues;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IgnoredRequestsTest extends IssueWorkerFixture {
    @Test
    void eachIgnoredLabelIsReportedOnceWithTheUserAndTheReason() throws RunFailure {
        GitHubIssues.Issue untrusted = github.issues().open("text").label("triager", READY);
        openLabelledIssue("text").edit("changed");
        openLabelledIssue("text").asPullRequest();

        poll();
        untrusted.comment("Why does nothing happen?");
        poll();
        poll();

        assertThat(store.warnings)
                .containsExactly(
                        "LabelIgnored: The label agent-ready that triager put on acme/app#1 starts no run: that user cannot write to the repository.",
                        "LabelIgnored: The label agent-ready that maintainer put on acme/app#2 starts no run: the issue was edited or updated afterwards.",
                        "LabelIgnored: The label agent-ready that maintainer put on acme/app#3 starts no run: that is a pull request, not an issue.");

        untrusted.unlabel(READY).label("outsider", READY);
        poll();
        assertThat(store.warnings).hasSize(4).last().asString().contains("outsider", "#1");
        assertThat(store.agents).isEmpty();
    }

    @Test
    void aLabelWithoutAnEventIsReportedOnceOnTheSecondPoll() throws RunFailure {
        github.issues().open("imported").labelWithoutEvent(READY);

        poll();
        assertThat(store.warnings).isEmpty();
        poll();
        poll();

        assertThat(store.warnings).singleElement().asString().contains("acme/app#1", "no record of who added it");
    }

    @Test
    void anIgnoredReviewIsReportedOnce() throws RunFailure {
        openWatchedIssue();
        github.feedback().addReview("outsider", "CHANGES_REQUESTED", "text", Map.of());

        poll();
        poll();

        assertThat(store.warnings)
                .containsExactly(
                        "ReviewIgnored: The review by outsider of acme/app#9000, the pull request for issue 1, starts no run: that user cannot write to the repository.");
    }
}
