package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.kit.Server;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a failed run reports its real cause, and does so quickly. */
class CausesIT {
    private static Run assertFailsWith(Scenario scenario, String... cause) {
        Run run = scenario.start();
        Run.assertFailed(run.awaitEnd(Run.SHORT_TIMEOUT), cause);
        return run;
    }

    @Test
    void aWrongTokenEvenForAPublicRepository() {
        Scenario scenario = Scenario.exec("true").repoFields("token_secret: " + Cluster.addSecretKey("a-wrong-token"));
        scenario.repo.repoApi("PATCH", "", Map.of("private", false));

        Run run = assertFailsWith(scenario, "authentication failed", "401");

        assertThat(run.visibleWithoutSecretAccess("init"))
                .contains("authentication failed")
                .doesNotContain("a-wrong-token");
    }

    @Test
    void aMissingGitKey() {
        assertFailsWith(Scenario.exec("true").repoFields("token_secret: ABSENT"), "agent-secrets", "no key ABSENT");
    }

    @Test
    void aMissingMappedKey() {
        assertFailsWith(
                Scenario.exec("true").recipe("resources: { secrets: [{ name: X, ref: absent.key }] }"),
                "agent-secrets",
                "no key absent.key");
    }

    @Test
    void anUnknownRef() {
        assertFailsWith(Scenario.exec("true").repoFields("ref: nope"), "the ref nope was not found");
    }

    @Test
    void anImageThatCannotBePulled() {
        String image = "localhost:1/absent:1";

        assertFailsWith(Scenario.exec("true").image(image), image, "cannot be pulled", "connection refused")
                .awaitNoPod();
    }

    @Test
    void aMuslImage() {
        assertFailsWith(Scenario.exec("true").image(Cluster.stationImage("musl")), "no glibc", "musl")
                .awaitNoPod();
    }

    @Test
    void aMissingCommand() {
        assertFailsWith(
                Scenario.exec("true").recipe("tool_config: { command: [absent] }"),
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
            Run run = Scenario.model("gpt-5.5", model).start();
            await().atMost(Duration.ofMinutes(1)).until(() -> !model.requests().isEmpty());

            Run.assertFailed(run.awaitEnd(Run.SHORT_TIMEOUT), "rejected the key: HTTP 401", "OPENAI_API_KEY");
            assertThat(model.requests()).hasSize(1);
        }
    }

    @Test
    void aPodThatIsNotAdmitted() {
        Run run = Scenario.withoutRepo().pod("{ serviceAccountName: absent }").start();

        await().atMost(Run.SHORT_TIMEOUT)
                .until(
                        run::status,
                        status -> !status.conditions().isEmpty()
                                && status.conditions().getFirst().getMessage().contains("\"absent\" not found"));
        Cluster.sh("kubectl delete agent " + run.name());
    }

    @Test
    void anAgentThatRunsOutOfMemory() {
        Scenario scenario = Scenario.exec("tail /dev/zero")
                .pod("{ containers: [{ name: agent, resources: { limits: { memory: 160Mi } } }] }");

        Run.assertFailed(scenario.run(), "ran out of memory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job", "pod"})
    void aDeletedJobOrPodIsNotRunAgain(String kind) {
        Run run = Scenario.exec("sleep 600").start();
        run.awaitReason("AgentRunning");

        Cluster.sh("kubectl delete " + kind + " --wait=false --selector agents.re-cinq.com/agent=" + run.name());

        Run.assertFailed(run.awaitEnd(Run.SHORT_TIMEOUT), "deleted");
        run.awaitNoPod();
    }
}
