package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Server;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a failed run reports its real cause, and does so quickly. */
class CausesIT {
    private static AgentRun assertFailsWith(Scenario scenario, String... cause) {
        AgentRun run = scenario.start();
        AgentRun.assertFailed(run.awaitEnd(AgentRun.SHORT_TIMEOUT), cause);
        return run;
    }

    @Test
    void aWrongTokenEvenForAPublicRepository() {
        Scenario scenario =
                Scenario.withScriptAgent("true").patchRepo("token_secret: " + Cluster.addSecretKey("a-wrong-token"));
        scenario.repo.repoApi("PATCH", "", Map.of("private", false));

        AgentRun run = assertFailsWith(scenario, "authentication failed", "401");

        assertThat(run.visibleWithoutSecretAccess("init"))
                .contains("authentication failed")
                .doesNotContain("a-wrong-token");
    }

    @Test
    void aMissingGitKey() {
        assertFailsWith(
                Scenario.withScriptAgent("true").patchRepo("token_secret: ABSENT"), "agent-secrets", "no key ABSENT");
    }

    @Test
    void aMissingMappedKey() {
        assertFailsWith(
                Scenario.withScriptAgent("true").patchRecipe("resources: { secrets: [{ name: X, ref: absent.key }] }"),
                "agent-secrets",
                "no key absent.key");
    }

    @Test
    void anUnknownRef() {
        assertFailsWith(Scenario.withScriptAgent("true").patchRepo("ref: nope"), "the ref nope was not found");
    }

    @Test
    void anImageThatCannotBePulled() {
        try (Server registry = new Server("127.0.0.1", 0, _ -> Server.Response.json(404, Map.of()))) {
            String image = registry.url().replace("http://127.0.0.1", "localhost") + "/absent:1";

            assertFailsWith(Scenario.withScriptAgent("true").withImage(image), image, "cannot be pulled", "not found")
                    .awaitNoPod();
        }
    }

    @Test
    void aMuslImage() {
        assertFailsWith(Scenario.withScriptAgent("true").withImage(Cluster.stationImage("musl")), "no glibc", "musl")
                .awaitNoPod();
    }

    @Test
    void aMissingCommand() {
        assertFailsWith(
                Scenario.withScriptAgent("true").patchRecipe("tool_config: { command: [absent] }"),
                "absent is not on the Station's PATH");
    }

    @Test
    void aRejectedModelKey() {
        Server.Response rejection = Server.Response.json(
                401,
                Map.of(
                        "type",
                        "error",
                        "error",
                        Map.of("type", "authentication_error", "message", "invalid x-api-key")));
        try (Server model = new Server(Cluster.ADDRESS, 0, _ -> rejection)) {
            AgentRun run = Scenario.withAgentCli("gpt-5.5", model).start();
            await().atMost(AgentRun.LONG_TIMEOUT).until(() -> !model.requests().isEmpty());

            AgentRun.assertFailed(run.awaitEnd(AgentRun.SHORT_TIMEOUT), "rejected the key: HTTP 401", "OPENAI_API_KEY");
            assertThat(model.requests()).hasSize(1);
        }
    }

    @Test
    void aPodThatIsNotAdmitted() {
        AgentRun run = Scenario.withoutRepo()
                .patchPod("{ serviceAccountName: absent }")
                .start();

        await().atMost(AgentRun.SHORT_TIMEOUT)
                .until(
                        run::status,
                        status -> !status.conditions().isEmpty()
                                && status.conditions().getFirst().getMessage().contains("\"absent\" not found"));
        Cluster.sh("kubectl delete agent " + run.name());
    }

    @Test
    void anAgentThatRunsOutOfMemory() {
        Scenario scenario = Scenario.withScriptAgent("tail /dev/zero")
                .patchPod("{ containers: [{ name: agent, resources: { limits: { memory: 160Mi } } }] }");

        AgentRun.assertFailed(scenario.runToEnd(), "ran out of memory", "limits.memory");
    }

    @Test
    void anAgentThatFillsItsVolume() {
        Scenario scenario = Scenario.withScriptAgent(
                        Scenario.COMMIT + "; head -c 200M /dev/zero > /tmp/large; sleep 600")
                .patchPod("{ containers: [{ name: agent, resources: { limits: { ephemeral-storage: 150Mi } } }] }");

        AgentRun.assertFailed(scenario.start().awaitEnd(), "limits.ephemeral-storage");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job", "pod"})
    void aDeletedJobOrPodIsNotRunAgain(String kind) {
        AgentRun run = Scenario.withScriptAgent("sleep 600").start();
        run.awaitReason("AgentRunning");

        Cluster.sh("kubectl delete " + kind + " --wait=false --selector agents.re-cinq.com/agent=" + run.name());

        AgentRun.assertFailed(run.awaitEnd(AgentRun.SHORT_TIMEOUT), "deleted");
        run.awaitNoPod();
    }
}
