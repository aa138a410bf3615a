package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.ClaimBuilder;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.kit.github.GitHubIssues;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatusLimitsTest extends IssueWorkerFixture {
    @BeforeEach
    void turnCommandsOn() throws RunFailure {
        setIssues("{ commands: true }");
        poll();
    }

    /** The claims of any other repository count too. */
    private void fillStatus() {
        List<Claim> watched = LongStream.range(0, 3000)
                .mapToObj(number -> ClaimBuilder.builder()
                        .number(number)
                        .step(Claim.Step.WATCHING)
                        .title("x".repeat(250))
                        .firstAgent("worker-issue-" + number + "-abcdef")
                        .workingLabel("agent-working")
                        .labelledAt(now.toString())
                        .build())
                .toList();
        store.updateStatus(status -> status.withRepos(List.of(new SpawnerStatus.RepoIssues(
                "2", new SpawnerStatus.Repository(github.apiUrl(), "acme/other", null, null), watched, null))));
    }

    @Test
    void aLabelWaitsUntilAFullStatusHasRoom() throws RunFailure {
        fillStatus();
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        poll();

        assertThat(store.agents).isEmpty();
        assertThat(issue.labels()).containsExactly(READY);
        assertThat(store.warnings).singleElement().asString().contains("acme/app#1", "no room");

        store.updateStatus(status -> status.withRepos(List.of()));
        poll();

        assertThat(store.released).hasSize(1);
    }

    @Test
    void aFullStatusRefusesACommandOnlyOnANewIssue() throws RunFailure {
        GitHubIssues.Issue known = openLabelledIssue("text");
        poll();
        endWith(PULL, AgentReport.NONE);
        poll();
        fillStatus();

        GitHubIssues.Issue other = github.issues().open("text");
        other.comment(WRITER, "/postern go");
        known.comment(WRITER, "/postern more");
        poll();

        assertThat(repliesOn(other)).singleElement().asString().contains("no room");
        assertThat(store.released).hasSize(2);
        assertThat(lastPrompt()).endsWith("more");
    }

    @Test
    void theCommandsOfOutsidersStopFillingTheStatusAndAreStillLeftBehind() throws RunFailure {
        List<String> earlier =
                IntStream.range(0, 999).mapToObj(id -> "earlier-" + id).toList();
        store.updateStatus(status ->
                status.withCommands(new SpawnerStatus.Commands(status.commands().since(), earlier)));
        GitHubIssues.Issue issue = github.issues().open("text");
        issue.comment(WRITER, "/postern go");
        issue.comment("outsider", "/postern go");
        poll();

        assertThat(store.status().commands().handled()).hasSize(1000);

        for (int i = 0; i < 10; i++) {
            poll();
        }

        assertThat(store.status().commands().handled()).isEmpty();
        assertThat(store.released).hasSize(1);
        assertThat(store.warnings).singleElement().asString().contains("outsider");
    }
}
