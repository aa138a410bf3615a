package dev.postern.operator.spawner.issues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.IssueContext;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When failed checks and conflicts start a follow-up. */
class FaultFinderTest extends IssueWorkerFixture {
    private void check(String name, String conclusion) {
        github.feedback().addCheckOn(github.feedback().head(), name, conclusion);
    }

    @Test
    void allFailuresGoIntoOneRunOnceTheChecksHaveEnded() throws RunFailure {
        openWatchedIssue("{ followUp: { checks: true, ignoreChecks: ['deploy/*', flaky] } }");
        check("lint", "failure");
        check("test", "");
        check("deploy/preview", "");
        check("Flaky", "failure");
        poll();
        assertThat(store.released).hasSize(1);

        check("test", "failure");
        poll();
        assertThat(lastPrompt()).contains("lint failed", "test failed").doesNotContain("Flaky");
    }

    @Test
    void aCheckThatNeverEndsDelaysTheOthersForTwoHours() throws RunFailure {
        openWatchedIssue();
        check("lint", "failure");
        check("stuck", "");
        poll();
        now = now.plus(Duration.ofMinutes(119));
        poll();
        assertThat(store.released).hasSize(1);

        now = now.plus(Duration.ofMinutes(1));
        poll();
        assertThat(lastPrompt()).contains("lint failed");
    }

    @Test
    void aCheckThatFailsOnTheBaseTooStartsNothing() throws RunFailure {
        openWatchedIssue();
        String base = Command.sh(origin, "git rev-parse main");
        check("audit", "failure");
        github.feedback().addCheckOn(base, "audit", "");
        poll();
        github.feedback().addCheckOn(base, "audit", "failure");
        poll();
        assertThat(store.released).hasSize(1);

        check("test", "failure");
        poll();
        assertThat(lastPrompt()).contains("test failed").doesNotContain("audit");
    }

    @Test
    void aConflictStartsOneMergeForEachPairOfTips() throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ followUp: { conflicts: true, maxRounds: 1 } }");
        poll();
        for (int runs = 2; runs <= 3; runs++) {
            pushToBase();
            github.feedback().setMergeable(null);
            poll();
            poll();
            assertThat(store.released).hasSize(runs - 1);

            github.feedback().setMergeable(false);
            poll();
            assertThat(lastSource().context().merge()).isEqualTo(IssueContext.Merge.ONLY);

            // Init has found no conflict after all, which uses up no round.
            endWith(null, AgentReport.NONE);
            poll();
            poll();
            assertThat(store.released).hasSize(runs);
        }
        assertThat(issue.labels()).isEmpty();
        assertThat(issue.comments()).isEmpty();
    }

    @Test
    void withManyWatchedPullRequestsAnIdlePollIsAFewConditionalRequests() throws RunFailure {
        setIssues(
                "{ commands: true, maxConcurrentRuns: 100, followUp: { checks: true, reviews: true, comments: true, conflicts: true } }");
        IntStream.range(0, 30).forEach(_ -> openLabelledIssue("text"));
        poll();
        IntStream.range(0, 30)
                .forEach(i -> store.agents
                        .get(i)
                        .setStatus(AgentStatusBuilder.builder()
                                .phase(AgentStatus.Phase.SUCCEEDED)
                                .prUrl(PULL + i)
                                .build()));
        for (int i = 0; i < 16; i++) {
            poll();
        }
        List<Integer> statuses = new CopyOnWriteArrayList<>();
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            statuses.add(response.status());
            return response;
        });
        poll();
        assertThat(statuses).hasSizeLessThanOrEqualTo(6).containsOnly(304);

        github.issues().comments().addOnDiff(90_007, GitHubIssues.WRITER, "a.txt", 1, "Why?");
        poll();
        assertThat(lastSource().number()).isEqualTo(8);
    }

    private void pushToBase() {
        Command.sh(origin, "git update-ref refs/heads/main $(git commit-tree -p main -m More main^{tree})");
    }

    @ParameterizedTest
    @ValueSource(strings = {"command", "label"})
    void theRunAfterAQuestionGetsTheConflictAndTheCheckAgain(String answer) throws RunFailure {
        GitHubIssues.Issue issue = openWatchedIssue("{ commands: true, followUp: { checks: true, conflicts: true } }");
        poll();
        check("test", "failure");
        github.feedback().setMergeable(false);
        pushToBase();
        poll();
        endWith(null, new AgentReport("", "", "Which side is right?", Map.of()));
        poll();
        poll();
        assertThat(store.released).hasSize(2);

        if (answer.equals("label")) {
            issue.label(GitHubIssues.WRITER, READY);
        } else {
            issue.comment(GitHubIssues.WRITER, "/postern Ours.");
        }
        poll();

        assertThat(lastPrompt()).containsSubsequence("Which side", "still to be done", "test failed");
        assertThat(lastSource().context().merge()).isEqualTo(IssueContext.Merge.FIRST);
    }

    @Test
    void aConflictIsMendedEvenIfTheBaseMovesBeforeEachPoll() throws RunFailure {
        openWatchedIssue("{ followUp: { conflicts: true } }");
        github.feedback().setMergeable(false);
        for (int i = 0; i < 2; i++) {
            assertThat(store.released).hasSize(1);
            pushToBase();
            poll();
        }

        assertThat(lastSource().context().merge()).isEqualTo(IssueContext.Merge.ONLY);
    }
}
