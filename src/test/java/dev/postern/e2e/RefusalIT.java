package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** What only a real API server refuses. AgentRefusalTest covers what the operator refuses. */
class RefusalIT {
    @Test
    void aTemplateThatTheApiServerRejectsFailsWithItsMessage() {
        Run run = Scenario.withoutRepo()
                .pod("{ containers: [{ name: agent, volumeMounts: [{ name: absent, mountPath: /a }] }] }")
                .start();

        Run.assertFailed(run.awaitEnd(), "Not found: \"absent\"");
    }

    @Test
    void theCrdsRejectWhatTheirSchemasCanCheck() {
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
