package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import org.junit.jupiter.api.Test;

/** What only a real API server refuses. AgentRejectionTest covers what the operator refuses. */
class RejectionIT {
    @Test
    void aTemplateThatTheApiServerRejectsFailsWithItsMessage() {
        AgentRun run = Scenario.withoutRepo()
                .patchPod("{ containers: [{ name: agent, volumeMounts: [{ name: absent, mountPath: /a }] }] }")
                .start();

        AgentRun.assertFailed(run.awaitEnd(), "Not found: \"absent\"");
    }

    @Test
    void theCrdsRejectWhatTheirSchemasCanCheck() {
        assertThatThrownBy(
                        () -> Scenario.withoutRepo().patchRecipe("prompt: null").start())
                .hasMessageContaining("spec.prompt: Required");
        assertThatThrownBy(() -> Scenario.withoutRepo()
                        .patchRecipe("permission_mode: yolo")
                        .start())
                .hasMessageContaining("Unsupported value");
        assertThatThrownBy(() -> Scenario.withoutRepo()
                        .patchRecipe("alowed_tools: [Read]")
                        .start())
                .hasMessageContaining("unknown field");

        assertThatThrownBy(() -> Scenario.withoutRepo()
                        .patchPod("{ containers: [{ name: agent, ports: [{ containerPort: 99999999999 }] }] }")
                        .start())
                .hasMessageContaining("less than or equal to");

        AgentRun run = Scenario.withoutRepo().createAgent();
        assertThatThrownBy(() -> Cluster.sh(
                        "kubectl patch agent " + run.name() + " --type merge --patch '{\"spec\":{\"branch\":\"b\"}}'"))
                .hasMessageContaining("immutable");
    }
}
