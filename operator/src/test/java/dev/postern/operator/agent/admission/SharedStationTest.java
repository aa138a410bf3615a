package dev.postern.operator.agent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recipes team-a and team-b on the shared Station pool, which has room for one run. */
class SharedStationTest {
    private static final String SHARED = "{ agentDefRef: null, recipes: [team-*], maxConcurrentRuns: 1 }";

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    @BeforeEach
    void shareAStation() {
        create.station("pool", SHARED);
        create.recipe("team-a", "stationRef: pool");
        create.recipe("team-b", "stationRef: pool");
    }

    /** Each Agent is named after its recipe's letter, and is a second younger than the one before it. */
    private void start(String... agents) {
        for (String agent : agents) {
            create.agent(agent, "team-" + agent.charAt(0));
            cluster.advance(Duration.ofSeconds(1));
        }
    }

    private List<String> running() {
        return cluster.list(Agent.class).stream()
                .filter(agent -> agent.hasStarted() && !agent.hasEnded())
                .map(agent ->
                        agent.getMetadata().getName() + " " + agent.getStatus().station())
                .sorted()
                .toList();
    }

    private void cancel(String agent) {
        cluster.patch(Agent.class, agent, "spec: { cancel: true }");
    }

    private String reasonOfRecipe(String name) {
        return cluster.get(AgentDefinition.class, name)
                .getStatus()
                .conditions()
                .getFirst()
                .getReason();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRecipesHaveOneQueueInWhichTheOldestGoesFirst(boolean newLeader) {
        start("a1", "b1", "b2", "a2");
        if (newLeader) {
            cluster.stopOperator();
            cluster.startOperator();
        }

        assertThat(Manifests.message(cluster.get(Agent.class, "a2"))).contains("its turn on the Station pool");
        for (String next : List.of("a1", "b1", "b2", "a2")) {
            assertThat(running()).containsExactly(next + " pool");
            cancel(next);
        }
    }

    @Test
    void theJobNamesTheStationAndTheRecipe() {
        start("b1");

        assertThat(cluster.get(Job.class, "agent-job-b1").getMetadata().getLabels())
                .containsEntry(Labels.STATION, "pool")
                .containsEntry(Labels.RECIPE, "team-b");
    }

    @Test
    void waitingAgentsFollowTheirRecipeToAnotherStationAndARunningOneKeepsItsSlot() {
        create.station("second", SHARED);
        start("a1", "a2", "b1", "a3");

        cluster.patch(AgentDefinition.class, "team-a", "spec: { stationRef: second }");
        assertThat(running()).containsExactly("a1 pool", "a2 second");
        assertThat(Manifests.message(cluster.get(Agent.class, "a3"))).contains("Station second");

        cluster.stopOperator();
        cluster.startOperator();
        assertThat(running()).containsExactly("a1 pool", "a2 second");

        cancel("a1");
        assertThat(running()).containsExactly("a2 second", "b1 pool");
    }

    @Test
    void theLimitHoldsWhileTheCacheLacksARecipe() {
        start("a1");
        cluster.dropWatchEvents(AgentDefinition.class);
        create.recipe("team-c", "stationRef: pool");

        start("c1", "b1");
        assertThat(running()).containsExactly("a1 pool");

        cancel("a1");
        assertThat(running()).containsExactly("c1 pool");
    }

    @Test
    void theAgentsOfADeletedRecipeHoldUpNoOthers() {
        start("a1", "b1", "a2");

        cluster.delete(AgentDefinition.class, "team-b");
        cancel("a1");

        assertThat(running()).containsExactly("a2 pool");
        assertThat(cluster.get(Agent.class, "b1").reason()).contains(Reason.STATION_NOT_FOUND);
    }

    @Test
    void aRecipeThatTheStationDoesNotListIsRefusedUntilItIs() {
        create.recipe("outsider", "stationRef: pool");

        assertThat(create.agent("run", "outsider").reason()).contains(Reason.RECIPE_NOT_ALLOWED);
        assertThat(cluster.list(Job.class)).isEmpty();
        assertThat(reasonOfRecipe("outsider")).isEqualTo("RecipeNotAllowed");

        cluster.patch(Station.class, "pool", "spec: { recipes: ['*'] }");
        assertThat(reasonOfRecipe("outsider")).isEqualTo("Valid");
    }

    @Test
    void aRecipeCannotBorrowAnothersOwnStation() {
        create.recipeAndStation("private", "{}");
        create.recipe("team-c", "stationRef: private");

        Agent refused = create.agent("run", "team-c");

        assertThat(refused.reason()).contains(Reason.RECIPE_NOT_ALLOWED);
        assertThat(Manifests.message(refused)).contains("is not shared");
    }

    @Test
    void aRecipeWaitsForItsStationAndDoesNotUseTheDefaultOne() {
        create.recipe("team-c", "stationRef: later");
        start("c1", "c2");
        cluster.advance(Duration.ofMinutes(1));
        assertThat(cluster.get(Agent.class, "c1").reason()).contains(Reason.STATION_NOT_FOUND);
        assertThat(reasonOfRecipe("team-c")).isEqualTo("StationNotFound");

        create.station("later", SHARED);

        assertThat(running()).containsExactly("c1 later");
        assertThat(cluster.get(Agent.class, "c2").reason()).contains(Reason.QUEUED);
        assertThat(reasonOfRecipe("team-c")).isEqualTo("Valid");
    }

    @Test
    void anAgentThatNamesTheStationIsToldToNameARecipeAndHoldsUpNoOthers() {
        assertThat(Manifests.message(create.agent("run", "pool"))).contains("is shared", "name a recipe");

        start("a1");

        assertThat(running()).containsExactly("a1 pool");
    }

    @Test
    void anEditOfOneRecipeReachesItsQueuedAgentsBehindAnothers() {
        start("a1", "a2", "b1", "b2");
        cluster.resetCounts();

        cluster.patch(AgentDefinition.class, "team-b", "spec: { disallowed_tools: [bash] }");

        assertThat(cluster.reconciles("Agent/.*")).containsOnly("Agent/b1", "Agent/b2");
        assertThat(cluster.get(Agent.class, "b2").reason()).contains(Reason.UNENFORCEABLE_SETTING);
    }

    @Test
    void queuedAgentsFindTheirRecipesNewStationEvenIfTheCacheDoesNot() {
        create.station("second", SHARED);
        start("a1", "a2", "b1", "b2");
        cluster.dropWatchEvents(AgentDefinition.class);
        cluster.patch(AgentDefinition.class, "team-b", "spec: { stationRef: second }");

        cluster.advance(Duration.ofMinutes(1));

        assertThat(running()).containsExactly("a1 pool", "b1 second");
    }

    @Test
    void thePolicyReplaceSpansTheRecipes() {
        cluster.patch(Station.class, "pool", "spec: { concurrencyPolicy: Replace }");

        start("a1", "b1");

        assertThat(running()).containsExactly("b1 pool");
        assertThat(cluster.get(Agent.class, "a1").reason()).contains(Reason.REPLACED);
    }

    @Test
    void aRunCanBeContinuedAfterItsStationHasBecomeShared() {
        create.recipe("team-c", "{}");
        create.station("node", "agentDefRef: team-c");
        create.agent("first", "node");
        cancel("first");
        cluster.patch(Station.class, "node", "spec: " + SHARED);
        cluster.patch(AgentDefinition.class, "team-c", "spec: { stationRef: node }");

        assertThat(Manifests.message(create.agent("wrong", "team-a", "continues: first")))
                .endsWith("set stationRef to team-c");
        create.agent("second", "team-c", "continues: first");
        assertThat(running()).containsExactly("second node");
    }

    @Test
    void aStationHasEitherOneRecipeOrAList() {
        create.station("neither", "agentDefRef: null");
        create.recipeAndStation("both", "recipes: ['*']");

        assertThat(Stream.of("pool", "neither", "both")
                        .map(name -> cluster.get(Station.class, name)
                                .getStatus()
                                .conditions()
                                .getFirst()
                                .getReason()))
                .containsExactly("Valid", "InvalidField", "InvalidField");
    }

    @Test
    void theStationsHistoryLimitsApplyToEachRecipe() {
        cluster.patch(Station.class, "pool", "spec: { failedRunsHistoryLimit: 1 }");
        for (String agent : List.of("a1", "a2", "b1", "b2")) {
            start(agent);
            cancel(agent);
        }

        cluster.advance(Duration.ofDays(4));
        cluster.deleteExpiredAgents();

        assertThat(cluster.list(Agent.class))
                .map(agent -> agent.getMetadata().getName())
                .containsExactlyInAnyOrder("a2", "b2");
    }
}
