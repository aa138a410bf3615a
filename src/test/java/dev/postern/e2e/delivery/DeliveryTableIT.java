package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests each row of the table of outcomes in docs/delivery.md. */
class DeliveryTableIT {
    @Test
    void newCommitsOpenAPullRequestAndASecondRunUpdatesIt() {
        Scenario first =
                Scenario.withScriptAgent(Scenario.COMMIT + "; touch left-over").patchAgent("branch: fix/one");
        AgentStatus opened = first.runToEnd();
        AgentRun.assertSucceeded(opened);
        assertThat(opened.delivery().uncommittedFiles()).isEqualTo(1);

        AgentStatus updated = Scenario.forRepo(first.repo)
                .withScript("echo two > b.txt; git add -A; git commit -qm B")
                .patchRepo("ref: fix/one")
                .patchAgent("branch: fix/one")
                .runToEnd();

        AgentRun.assertSucceeded(updated);
        JsonNode pull = assertThat(first.repo.pulls()).singleElement().actual();
        assertThat(List.of(opened.prUrl(), updated.prUrl()))
                .containsOnly(pull.path("html_url").asText());
        assertThat(updated.delivery())
                .isEqualTo(new DeliveryStatus(
                        "opened",
                        null,
                        "fix/one",
                        first.repo.inFreshClone("git rev-parse origin/fix/one"),
                        2,
                        2,
                        0,
                        null,
                        null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git commit -q --allow-empty -m Nothing"})
    @Extended
    void noChangeIsSkippedAndSucceeds(String script) {
        Scenario scenario = Scenario.withScriptAgent(script);

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(List.of(status.delivery().status(), status.delivery().reason()))
                .containsExactly("skipped", "no new commits");
        assertThat(status.prUrl()).isNull();
        scenario.repo.assertUntouched();
    }

    @Test
    void aFailedAgentIsSkippedAndKeepsItsExitCode() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; echo giving up >&2; exit 3");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, "exited with code 3");
        assertThat(status.exitCode()).isEqualTo(3);
        assertThat(status.output()).contains("giving up");
        assertThat(status.delivery().status()).isEqualTo("skipped");
        scenario.repo.assertUntouched();
    }

    @Test
    void theDeadlineGivesExitCode124AndKeepsTheWork() {
        Scenario scenario =
                Scenario.withScriptAgent(Scenario.COMMIT + "; sleep 600").patchStation("deadlineMinutes: 1");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, "deadline of 1 min");
        assertThat(status.exitCode()).isEqualTo(124);
        assertThat(status.delivery().undelivered().kept()).isTrue();
        scenario.repo.assertUntouched();
    }

    @Test
    @Extended
    void aRejectedPushFails() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        AgentRun run = runWhileForgeChanges(
                scenario,
                () -> scenario.repo.repoApi(
                        "POST", "/branch_protections", Map.of("rule_name", "agent/**", "enable_push", false)));

        assertDeliveryFailed(run, "protected branch");
        assertThat(run.visibleWithoutSecretAccess("courier")).doesNotContain(GiteaRepo.TOKEN);
        scenario.repo.assertUntouched();
    }

    @Test
    @Extended
    void aRefusedApiCallFails() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);

        assertDeliveryFailed(
                runWhileForgeChanges(
                        scenario, () -> scenario.repo.repoApi("PATCH", "", Map.of("has_pull_requests", false))),
                "HTTP 404");
    }

    @Test
    @Extended
    void aBranchThatSomeoneElsePushedToFails() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        AgentRun run = runWhileForgeChanges(
                scenario,
                () -> scenario.repo.inFreshClone(
                        "git commit -q --allow-empty -m Theirs; git push -q origin HEAD:refs/heads/"
                                + scenario.branch()));

        assertDeliveryFailed(run, "has moved on");
        assertThat(scenario.repo.inFreshClone("git log -1 --format=%s origin/" + scenario.branch()))
                .isEqualTo("Theirs");
    }

    /** Applies the change while the agent is running. An earlier change would already fail init's checks. */
    private static AgentRun runWhileForgeChanges(Scenario scenario, Runnable change) {
        try (Server signal = new Server(Cluster.ADDRESS, 0, _ -> {
            change.run();
            return Server.Response.json(404, Map.of());
        })) {
            AgentRun run = scenario.withScript("git ls-remote " + signal.url() + " || true; " + Scenario.COMMIT)
                    .unrestricted()
                    .start();
            run.awaitEnd();
            return run;
        }
    }

    @Test
    void aContainerThatDiesBeforeSendingItsResultFailsAtOnce() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; kill -SEGV 1; sleep 600");

        AgentStatus status = scenario.start().awaitEnd(Duration.ofMinutes(1));

        AgentRun.assertFailed(status, "the container agent ended");
        assertThat(status.delivery().status()).isEqualTo("skipped");
        scenario.repo.assertUntouched();
    }

    private static void assertDeliveryFailed(AgentRun run, String cause) {
        AgentStatus status = run.awaitEnd();
        AgentRun.assertFailed(status, cause);
        assertThat(status.failureReason()).startsWith("pull request delivery failed: ");
        assertThat(status.delivery().status()).isEqualTo("failed");
        assertThat(status.delivery().undelivered().kept()).isTrue();
        assertThat(run.pods().getFirst().getStatus().getContainerStatuses())
                .filteredOn(container -> container.getName().equals("courier"))
                .map(courier -> courier.getState().getTerminated().getExitCode())
                .containsExactly(1);
    }
}
