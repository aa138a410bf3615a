package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubComments;
import dev.postern.kit.github.GitHubFeedback;
import dev.postern.kit.github.GitHubIssues;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoppingTest extends IssueWorkerFixture {
    private void assertCancelledAndEnd() throws RunFailure {
        poll();
        assertThat(store.released.getLast().getSpec().cancel()).isTrue();
        store.endRunningAgents(AgentStatusBuilder.builder()
                .failureReason("the run was cancelled")
                .delivery(
                        new KubernetesSerialization().unmarshal("undelivered: { kept: true }", DeliveryStatus.class)));
        poll();
        poll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the issue was closed", "the label `agent-working` was removed"})
    void closingTheIssueOrRemovingTheLabelCancelsWithoutAnySetting(String reason) throws RunFailure {
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        poll();
        assertThat(store.released.getLast().getSpec().cancel()).isNull();

        if (reason.contains("closed")) {
            issue.close();
        } else {
            issue.unlabel("agent-working");
        }
        assertCancelledAndEnd();

        assertThat(issue.comments())
                .singleElement()
                .asString()
                .contains(reason, "is kept in the Agent `" + store.status().lastAgent());
        assertThat(issue.labels()).isEmpty();
        assertThat(store.status().issues()).isEmpty();
    }

    @Test
    void closingThePullRequestCancelsItsFollowUp() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue();
        github.feedback().addReview(WRITER, "CHANGES_REQUESTED", "more", Map.of());
        poll();
        github.feedback().close();
        assertCancelledAndEnd();

        assertThat(issue.comments()).singleElement().asString().contains("the pull request was closed");
        assertThat(store.records).isEmpty();
    }

    @Test
    void aLabelThatTheForgeDoesNotShowYetCancelsNothing() throws RunFailure {
        openLabelledIssue("text");
        poll();
        github.intercept((request, next) -> request.uri().getPath().endsWith("/issues/1")
                ? Server.Response.json(200, Map.of("state", "open", "labels", List.of()))
                : next.handle(request));
        poll();

        assertThat(store.released.getLast().getSpec().cancel()).isNull();
    }

    @Test
    void stopCancelsTheRunAndWhatWaitsEvenWhileTheSpawnerIsSuspended() throws RunFailure {
        setIssues("{ commands: true }");
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        store.setSpec("issues: { commands: true }\nsuspend: true");
        issue.comment(WRITER, "/postern withdrawn");
        issue.comment("outsider", "/postern stop");
        poll();
        assertThat(store.released.getLast().getSpec().cancel()).isNull();

        issue.comment(WRITER, "/postern stop");
        assertCancelledAndEnd();
        store.setSpec("issues: { commands: true }");
        poll();
        assertThat(store.released).hasSize(1);
        assertThat(statusOf(issue)).contains("Stopped", "is kept");

        issue.comment(WRITER, "/postern stop using the old API");
        poll();
        assertThat(lastPrompt()).contains("stop using the old API").doesNotContain("withdrawn");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "close", "unlabel"})
    void aQueuedIssueCanBeWithdrawn(String how) throws RunFailure {
        setIssues("{ commands: true }");
        openLabelledIssue("running");
        GitHubIssues.Issue queued = openLabelledIssue("queued");
        poll();
        switch (how) {
            case "stop" -> queued.comment(WRITER, "/postern stop");
            case "close" -> queued.close();
            default -> queued.unlabel(READY);
        }
        poll();
        assertThat(statusOf(queued)).contains("Stopped");

        store.endRunningAgents(PULL, null);
        poll();
        assertThat(releasedParameters("issue_body")).containsExactly("running");
    }

    @Test
    void stopWithdrawsALabelThatHasNotBeenReadButNotALaterOne() throws RunFailure {
        setIssues("{ commands: true }");
        poll();
        GitHubIssues.Issue stopped = openLabelledIssue("stopped");
        stopped.comment(WRITER, "/postern stop");
        GitHubIssues.Issue labelled = github.issues().open("labelled afterwards");
        labelled.comment(WRITER, "/postern stop");
        github.issues().letTimePass(Duration.ofSeconds(2));
        labelled.label(WRITER, READY);
        poll();

        assertThat(releasedParameters("issue_body")).containsExactly("labelled afterwards");
        assertThat(stopped.labels()).isEmpty();
    }

    @Test
    void aCommandAfterTheLabelWasRemovedRunsAndIsToldThatTheEarlierOneWasStopped() throws RunFailure {
        setIssues("{ commands: true }");
        GitHubIssues.Issue issue = github.issues().open("text");
        issue.comment(WRITER, "/postern use XML");
        poll();
        issue.unlabel("agent-working");
        issue.comment(WRITER, "/postern use JSON");
        poll();
        assertThat(store.released.getLast().getSpec().cancel()).isTrue();
        store.endRunningAgents(null, "the run was cancelled");
        poll();

        assertThat(lastPrompt()).containsSubsequence("withdrew by stopping", "use XML", "use JSON");
    }

    @Test
    void stopWithdrawsTheReviewsBeforeItButNotThoseAfterIt() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ commands: true, followUp: { comments: true } }");
        GitHubComments comments = github.issues().comments();
        github.feedback().addReview(WRITER, "COMMENTED", "before the stop", Map.of());
        github.issues().letTimePass(Duration.ofSeconds(2));
        issue.comment(WRITER, "/postern stop");
        poll();
        assertThat(store.released).hasSize(1);

        comments.addOnDiff(GitHubFeedback.PULL, WRITER, "a.txt", 1, "/postern stop");
        github.issues().letTimePass(Duration.ofSeconds(2));
        github.feedback().addReview(WRITER, "COMMENTED", "after the stop", Map.of());
        poll();
        poll();

        assertThat(lastPrompt()).contains("after the stop").doesNotContain("before");
        assertThat(store.released.getLast().getSpec().cancel()).isNull();
    }

    @Test
    void withdrawingASecondLabelKeepsWhatWasSaid() throws RunFailure {
        setIssues("{ commands: true }");
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        endWith(null, new AgentReport("", "", "Which colour?", Map.of()));
        openLabelledIssue("takes the only place");
        poll();
        issue.label(WRITER, READY);
        poll();
        issue.unlabel(READY);
        poll();
        endWith(PULL, AgentReport.NONE);
        issue.comment(WRITER, "/postern Blue.");
        poll();

        assertThat(lastPrompt()).containsSubsequence("Which colour?", "Blue.");
    }

    @Test
    void theStatusOfAClosedIssueGivesNoAdviceThatWouldBeRefused() throws RunFailure {
        GitHubIssues.Issue done = openWatchedIssue("{ commands: true }");
        GitHubIssues.Issue running = openLabelledIssue("text");
        poll();
        done.close();
        running.close();
        assertCancelledAndEnd();

        assertThat(statusOf(done)).contains("Ended").doesNotContain("/postern");
        assertThat(statusOf(running)).contains("is kept", "reopen it");
    }
}
