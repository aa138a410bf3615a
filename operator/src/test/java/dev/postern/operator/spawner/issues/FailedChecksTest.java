package dev.postern.operator.spawner.issues;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.remote.CredentialSource;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of GitHub's checks start a follow-up, and what the agent is told of them. */
class FailedChecksTest extends IssueWorkerFixture {
    @AutoClose
    private final Server logs = new Server(_ -> Server.Response.text(
            200,
            "text/plain",
            Stream.of(
                            "early\n" + "noise\n".repeat(5000),
                            "\u001b[31mthe cause\u001b[0m\n##[error]Process completed with exit code 1.\n",
                            "a later step\n".repeat(5000),
                            "a second cause\n##[error]Failed too.\nPost job cleanup.\n",
                            "a service's log\n##[error]irrelevant\n".repeat(5000))
                    .flatMap(String::lines)
                    .map(line -> "2026-09-20T06:16:54.9778809Z " + line)
                    .collect(joining("\r\n", "\uFEFF", "\r\n"))));

    @BeforeEach
    void watchAPullRequest() throws RunFailure {
        openWatchedIssue();
    }

    private String followUp() throws RunFailure {
        poll();
        assertThat(store.released).hasSize(2);
        return releasedParameters("follow_up").getLast();
    }

    @Test
    void theAgentGetsWhatLeadsUpToTheErrors() throws RunFailure {
        github.feedback().addCheck("build", "failure", logs.url());

        assertThat(followUp())
                .contains("noise\nthe cause\n", "Process completed", "a second cause")
                .doesNotContain("early", "service", "irrelevant", "2026-09-20");
    }

    @Test
    void aLogThatCannotBeReachedIsLeftOut() throws RunFailure {
        github.feedback().addCheck("build", "failure", "http://127.0.0.1:" + Server.freePort());

        assertThat(followUp()).contains("The check build failed", "log could not be read");
    }

    @Test
    void aFineGrainedTokenReadsTheJobsOfActions() throws RunFailure {
        restartOperator(new CredentialSource.Token("key"), GitHubStandIn.FINE_GRAINED_TOKEN.getBytes(UTF_8));
        github.feedback().addCheck("docs", "success", "");
        github.feedback().addCheck("build", "failure", logs.url());

        assertThat(followUp()).contains("The check build failed", "the cause").doesNotContain("docs");
    }

    @Test
    void aSourceThatIsRefusedIsReportedAndTheOthersStillCount() throws RunFailure {
        github.apps()
                .setInstallationPermissions(Map.of("issues", "write", "pull_requests", "read", "contents", "read"));
        restartOperator();
        github.feedback().addReview(GitHubIssues.WRITER, "CHANGES_REQUESTED", "rename it", Map.of());

        assertThatThrownBy(this::poll).hasMessageContaining("HTTP 403");

        assertThat(releasedParameters("follow_up").getLast()).contains("rename it");
    }

    @Test
    void aFailureThatALaterRunSupersededAndACancelledJobStartNothing() throws RunFailure {
        github.feedback().addCheck("title", "failure", logs.url());
        github.feedback().addCheck("title", "success", logs.url());
        github.feedback().addCheck("build", "cancelled", logs.url());

        poll();

        assertThat(store.released).hasSize(1);
    }

    @Test
    void aJobThatRanOutOfTimeCountsAsFailed() throws RunFailure {
        github.feedback().addCheck("docs", "success", logs.url());
        github.feedback().addCheckThatRanOutOfTime("build");

        assertThat(followUp()).contains("The check build ran out of time");
    }

    @ParameterizedTest
    @ValueSource(strings = {GitHubStandIn.TOKEN, GitHubStandIn.FINE_GRAINED_TOKEN})
    void aJobThatNeverStartedOrMayFailStartsNothingAndASkippedRunHidesNothing(String token) throws RunFailure {
        restartOperator(new CredentialSource.Token("key"), token.getBytes(UTF_8));
        github.feedback().addCheckThatNeverStarted("unpaid");
        github.feedback().addFailedCheckInRun("experimental", "success");

        github.feedback().addCheck("build", "failure", logs.url());
        github.feedback().addCheck("build", "skipped", logs.url());

        assertThat(followUp()).contains("The check build failed", "the cause").doesNotContain("unpaid", "experimental");
    }
}
