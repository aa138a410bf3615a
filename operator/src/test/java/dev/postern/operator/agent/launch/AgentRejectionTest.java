package dev.postern.operator.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.kit.RejectionCase;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An Agent that can never run fails before anything is created. The cases share one mock server. */
class AgentRejectionTest {
    @AutoClose
    private static final MockCluster CLUSTER = new MockCluster().startOperator();

    private static final Manifests CREATE = new Manifests(CLUSTER);
    private static final AtomicInteger CASES = new AtomicInteger();

    private final String name = "case-" + CASES.incrementAndGet();

    private static void assertFailedWithNothingCreated(Agent agent, String... cause) {
        AgentStatus status = agent.getStatus();
        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.failureReason()).contains(cause);
        assertThat(status.exitCode()).isPositive();
        assertThat(status.prUrl()).isNull();
        assertThat(CLUSTER.list(Job.class)).noneMatch(job -> job.hasOwnerReferenceFor(agent));
        assertThat(CLUSTER.list(Secret.class)).noneMatch(secret -> secret.hasOwnerReferenceFor(agent));
    }

    @ParameterizedTest
    @MethodSource("dev.postern.kit.RejectionCase#all")
    void failsWithItsReason(RejectionCase rejection) {
        CREATE.recipe(name, rejection.recipe());
        CREATE.station(name, rejection.pod().isMissingNode() ? "{}" : "template: { spec: " + rejection.pod() + " }");

        Agent agent = CREATE.agent(name, name, rejection.agent());

        assertFailedWithNothingCreated(agent, rejection.says());
        assertThat(agent.getStatus().conditions()).map(Condition::getReason).containsOnly(rejection.reason());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model: claude-sonnet-4-6                        | 524289 | 512 KiB
            model: exec, tool_config: { command: ['true'] } | 131072 | 128 KiB
            """)
    void failsIfItsPromptIsTooLong(String model, int bytes, String limit) {
        CREATE.recipe(name, "{ prompt: '{text}', " + model + " }");
        CREATE.station(name, "{}");

        Agent agent = CREATE.agent(name, name, "parameters: { text: " + "x".repeat(bytes) + " }");

        assertFailedWithNothingCreated(agent, "the prompt", limit);
    }

    @Test
    void failsIfItsStationHasAFieldThatCannotBeRead() {
        CREATE.recipeAndStation(
                name, "template: { spec: { containers: [{ name: agent, ports: [{ containerPort: 5432543254 }] }] } }");

        assertFailedWithNothingCreated(
                CREATE.agent(name, name),
                "the Station " + name + " cannot be used: spec.template.spec.containers[0].ports[0].containerPort");
    }
}
