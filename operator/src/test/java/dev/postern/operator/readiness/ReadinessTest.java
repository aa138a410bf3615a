package dev.postern.operator.readiness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.postern.crds.CheckedResource;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The reconcilers of recipes and Stations, on the mock server. */
class ReadinessTest {
    private static final String READY = "Ready=True Reconciling=False Stalled=False Valid";
    private static final String STALLED = "Ready=False Reconciling=False Stalled=True ";

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    private List<Condition> conditions(Class<? extends CheckedResource<?, ReadyStatus>> type) {
        return cluster.get(type, "s").getStatus().conditions();
    }

    private String summary(Class<? extends CheckedResource<?, ReadyStatus>> type) {
        List<Condition> conditions = conditions(type);
        return conditions.stream()
                        .map(condition -> condition.getType() + "=" + condition.getStatus() + " ")
                        .collect(joining())
                + conditions.getFirst().getReason();
    }

    @Test
    void aStationWaitsForItsRecipeAndSharesItsProblemUntilThatIsCorrected() {
        create.station("s", "{}");
        assertThat(summary(Station.class)).isEqualTo("Ready=False Reconciling=True Stalled=False RecipeNotFound");

        create.recipe("s", "disallowed_tools: [bash]");
        assertThat(List.of(summary(AgentDefinition.class), summary(Station.class)))
                .containsOnly(STALLED + "UnenforceableSetting");

        cluster.patch(AgentDefinition.class, "s", "spec: { disallowed_tools: null }");
        assertThat(List.of(summary(AgentDefinition.class), summary(Station.class)))
                .containsOnly(READY);
    }

    @Test
    void aStationsOwnProblemLeavesItsRecipeReady() {
        create.recipeAndStation("s", "{}");

        Station edited = cluster.patch(Station.class, "s", "spec: { template: { spec: { hostPID: true } } }");

        assertThat(summary(Station.class)).isEqualTo(STALLED + "UnsafeStation");
        assertThat(edited.getStatus().observedGeneration())
                .isEqualTo(edited.getMetadata().getGeneration());
        assertThat(summary(AgentDefinition.class)).isEqualTo(READY);
    }

    @Test
    void lastTransitionTimeMovesOnlyWithAConditionsStatus() {
        create.station("s", "{}");
        cluster.advance(Duration.ofMinutes(1));

        create.recipe("s", "disallowed_tools: [bash]");

        assertThat(conditions(Station.class))
                .map(Condition::getType, Condition::getLastTransitionTime)
                .containsExactly(
                        tuple("Ready", "2026-01-01T00:00:00Z"),
                        tuple("Reconciling", "2026-01-01T00:01:00Z"),
                        tuple("Stalled", "2026-01-01T00:01:00Z"));
    }

    @Test
    void aNewLeaderWritesNoStatusThatIsAlreadyCorrect() {
        create.recipeAndStation("s", "{}");
        cluster.stopOperator();
        cluster.resetCounts();

        cluster.startOperator();

        assertThat(cluster.reconciles(".*/s")).contains("Station/s", "AgentDefinition/s");
        assertThat(cluster.requests("(PUT|PATCH|POST) .*")).isEmpty();
    }
}
