package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.http.TransientFailure;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubComment;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.operator.spawner.InMemorySpawnerStore;
import dev.postern.protocol.remote.CredentialSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Neither a crash nor another program makes one instruction into two runs, or keeps a spawner going. */
class ExactlyOnceTest extends IssueWorkerFixture {
    private static final String SETTINGS = "{ commands: true, followUp: { comments: true } }";

    /** The operator dies right after its n-th write, to the cluster or to the forge, whose answer is then lost too. */
    @Test
    void everyInstructionGivesOneRunAndOneReplyWhereverTheOperatorCrashes() throws RunFailure {
        setIssues(SETTINGS);
        poll();
        AtomicInteger writesLeft = new AtomicInteger();
        store.afterWrite = () -> {
            if (writesLeft.decrementAndGet() == 0) {
                throw new IllegalStateException("killed");
            }
        };
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            if (request.uri().getPath().matches(".*/(issues|pulls)/.*")
                    && !request.method().equals("GET")) {
                store.afterWrite.run();
            }
            return response;
        });

        int n = 0;
        do {
            writesLeft.set(++n);
            int pull = 90_000 + n;
            GitHubIssues.Issue issue = github.issues().open("task");
            GitHubComment command = issue.comment(WRITER, "/postern command " + n);
            pollThroughCrashes(pull);
            GitHubComment thread = github.issues().comments().addOnDiff(pull, WRITER, "a.txt", 1, "thread " + n);
            pollThroughCrashes(pull);

            assertThat(store.released).as("killed after write %d", n).hasSize(2 * n);
            assertThat(lastPrompt()).containsOnlyOnce("command " + n).containsOnlyOnce("the summary");
            assertThat(command.reactions()).containsExactly("eyes");
            assertThat(repliesOn(issue)).hasSize(1);
            assertThat(github.issues().comments().repliesTo(thread)).hasSize(1);
            assertThat(statusOf(issue)).contains("Done", "`$0.50` for all runs");
            assertThat(issue.labels()).isEmpty();
            issue.close();
        } while (writesLeft.get() <= 0);
        assertThat(n).isGreaterThan(30);
    }

    private void pollThroughCrashes(int pull) throws RunFailure {
        for (int polls = 0; polls < 2; ) {
            try {
                poll();
                polls++;
            } catch (IllegalStateException | TransientFailure _) {
                restartOperator();
            }
            endWith(PULL.replace("9000", Integer.toString(pull)), new AgentReport("the summary", "", "", Map.of()));
        }
    }

    /** Puts both spawners on one repository, and returns the second one's worker. */
    private IssueWorker workerBeside(InMemorySpawnerStore second) throws RunFailure {
        setIssues(SETTINGS);
        for (InMemorySpawnerStore each : List.of(store, second)) {
            each.updateStatus(status ->
                    status.withRepository(new SpawnerStatus.Repository(github.apiUrl(), "acme/app", null, null)));
        }
        store.otherSpawners.add(second.spawner());
        second.otherSpawners.add(store.spawner());
        return newWorker(second, new CredentialSource.Token("key"), GitHubStandIn.TOKEN.getBytes(UTF_8));
    }

    @Test
    void aCommandOnTheIssueOfASpawnerWithoutCommandsIsRefused() throws RunFailure {
        InMemorySpawnerStore second = new InMemorySpawnerStore("younger", "issues: { label: docs }");
        IssueWorker other = workerBeside(second);
        GitHubIssues.Issue issue = github.issues().open("docs").label(WRITER, "docs");
        other.poll(second);
        issue.comment(WRITER, "/postern more");
        poll();

        assertThat(store.agents).isEmpty();
        assertThat(repliesOn(issue)).singleElement().asString().contains("`younger`", "issues.commands");
    }

    @Test
    void ofTwoSpawnersOneTakesACommandAndNeitherAnswersTheOther() throws RunFailure {
        InMemorySpawnerStore second = new InMemorySpawnerStore(
                "younger", "issues: { commands: true, label: docs, followUp: { comments: true } }");
        IssueWorker other = workerBeside(second);
        GitHubIssues.Issue ofSecond = github.issues().open("docs").label(WRITER, "docs");
        other.poll(second);
        poll();

        github.issues().open("of nobody").comment(WRITER, "/postern go");
        ofSecond.comment(WRITER, "/postern more");
        AgentReport provoking = new AgentReport("/postern again", "/postern again", "", Map.of());
        for (int i = 0; i < 4; i++) {
            other.poll(second);
            poll();
            endWith(PULL, provoking);
            second.endRunningAgents(AgentStatusBuilder.builder().prUrl(PULL + 1).report(provoking));
        }

        assertThat(releasedParameters("issue_body")).containsExactly("of nobody");
        assertThat(second.released).hasSize(2);
    }

    @Test
    void aProgramThatAnswersEveryCommentWithACommandComesToAnEnd() throws RunFailure {
        setIssues(SETTINGS);
        poll();
        GitHubIssues.Issue issue = github.issues().open("task");
        int answered = -1;
        for (int i = 0; i < 60; i++) {
            for (; answered < repliesOn(issue).size(); answered++) {
                issue.comment(WRITER, "/postern again");
            }
            poll();
            endWith(PULL, AgentReport.NONE);
        }

        assertThat(store.released).hasSize(LoopGuard.MAX_IN_A_ROW);
        assertThat(repliesOn(issue))
                .hasSize(LoopGuard.MAX_IN_A_ROW + 1)
                .last()
                .asString()
                .contains("loop");

        github.issues().letTimePass(Duration.ofHours(12));
        issue.comment(WRITER, "/postern from a person, the next day");
        poll();
        assertThat(lastPrompt()).contains("the next day");
    }

    @Test
    void aProgramThatLabelsEveryBlockedIssueAgainComesToAnEnd() throws RunFailure {
        GitHubIssues.Issue issue = github.issues().open("task");
        for (int i = 0; i < 30; i++) {
            issue.label(WRITER, READY);
            poll();
            store.endRunningAgents(null, "failed");
        }

        assertThat(store.released).hasSize(LoopGuard.MAX_IN_A_ROW);
        assertThat(store.warnings).singleElement().asString().contains("loop");
    }
}
