package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.crds.AgentStatus;
import dev.postern.kit.RefusalCase;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalIT {
    @ParameterizedTest
    @MethodSource("dev.postern.kit.RefusalCase#all")
    void failsWithNoJob(RefusalCase refusal) {
        Run run = Scenario.withoutRepo()
                .recipe(refusal.recipe())
                .agent(refusal.agent())
                .pod(refusal.pod().isMissingNode() ? "{}" : refusal.pod())
                .start();

        AgentStatus status = run.awaitEnd();

        Run.assertFailed(status, refusal.says());
        assertThat(status.conditions()).map(Condition::getReason).containsOnly(refusal.reason());
        assertThat(run.job()).isNull();
        assertThat(run.secrets()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"claude-sonnet-4-6, 524289, 512 KiB", "exec, 131072, 128 KiB"})
    void aPromptPastItsLimitFailsWithNoJob(String model, int bytes, String limit) {
        Scenario scenario = model.equals("exec") ? Scenario.withoutRepo().script("true") : Scenario.withoutRepo();
        Run run = scenario.recipe("prompt: '{text}'")
                .parameters(Map.of("text", "x".repeat(bytes)))
                .start();

        Run.assertFailed(run.awaitEnd(), "the prompt", limit);
        assertThat(run.job()).isNull();
    }

    @Test
    void aTemplateThatTheClusterRejectsFailsInItsWords() {
        Run run = Scenario.withoutRepo()
                .pod("{ containers: [{ name: agent, volumeMounts: [{ name: absent, mountPath: /a }] }] }")
                .start();

        Run.assertFailed(run.awaitEnd(), "Not found: \"absent\"");
    }

    @Test
    void theCrdsRefuseWhatTheyCanSee() {
        assertThatThrownBy(() -> Scenario.withoutRepo().recipe("prompt: null").start())
                .hasMessageContaining("spec.prompt: Required");
        assertThatThrownBy(() ->
                        Scenario.withoutRepo().recipe("permission_mode: yolo").start())
                .hasMessageContaining("Unsupported value");
        assertThatThrownBy(() ->
                        Scenario.withoutRepo().recipe("alowed_tools: [Read]").start())
                .hasMessageContaining("unknown field");

        assertThatThrownBy(() -> Scenario.withoutRepo()
                        .pod("{ containers: [{ name: agent, ports: [{ containerPort: 99999999999 }] }] }")
                        .start())
                .hasMessageContaining("less than or equal to");

        Run run = Scenario.withoutRepo().createAgent();
        assertThatThrownBy(() -> Cluster.sh(
                        "kubectl patch agent " + run.name() + " --type merge --patch '{\"spec\":{\"branch\":\"b\"}}'"))
                .hasMessageContaining("immutable");
    }
}
