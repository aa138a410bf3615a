package dev.postern.operator.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.operator.GitHubFixture;
import dev.postern.operator.agent.Manifests;
import dev.postern.operator.agent.MockPod;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** With these limits, two runs fit into a minute and three into an hour. */
class RateLimitTest extends GitHubFixture {

    private static final Event.Delivery OPENED =
            Event.Delivery.opened("https://forge.example/pull/1", new ChangeSummary("b", "c", 1, 1, 1));

    @Override
    protected String operatorConfig() {
        return "rateLimits: { writesPerMinute: 2, writesPerHour: 3, runsPerHour: 5 }";
    }

    private void create(String recipe, String fields, String... names) {
        for (String name : names) {
            cluster.create(
                    Agent.class,
                    name,
                    "spec: { stationRef: %s, parameters: { repo: x }, %s }".formatted(recipe, fields));
            cluster.advance(Duration.ofSeconds(1));
        }
    }

    private List<String> waiting() {
        return cluster.list(Agent.class).stream()
                .filter(agent -> agent.hasReason(Reason.WAITING_FOR_RATE_LIMIT))
                .map(agent -> agent.getMetadata().getName())
                .sorted()
                .toList();
    }

    @Test
    void aRunCountsFromItsStartUntilEachPeriodHasPassedSinceItsEndEvenAcrossARestart() {
        create(RECIPE, "", "a", "b", "c", "d");
        cluster.advance(Duration.ofMinutes(5));
        assertThat(waiting()).containsExactly("c", "d");
        assertThat(cluster.list(Job.class)).hasSize(2);

        Stream.of("a", "b").forEach(name -> MockPod.runToEnd(cluster, name, OPENED));
        restartOperator();
        cluster.advance(Duration.ofSeconds(60));
        assertThat(waiting()).containsExactly("c", "d");
        cluster.advance(Duration.ofSeconds(1));
        assertThat(waiting()).containsExactly("d");

        MockPod.runToEnd(cluster, "c", OPENED);
        cluster.delete(Agent.class, "a");
        cluster.advance(Duration.ofMinutes(58));
        assertThat(waiting()).containsExactly("d");
        cluster.advance(Duration.ofMinutes(1));
        assertThat(waiting()).isEmpty();
    }

    @Test
    void aRunThatPushesNothingGivesItsWritesBackAtOnce() {
        create(RECIPE, "", "a", "b", "c");

        MockPod.runToEnd(cluster, "a", Event.Delivery.noNewCommits());

        assertThat(waiting()).isEmpty();
    }

    @Test
    void runsThatOnlyHoldTheirWorkCountAsRunsAlone() {
        create(RECIPE, "hold: true", "a", "b", "c", "d", "e", "f");

        assertThat(waiting()).containsExactly("f");
    }

    @Test
    void theNextInLineTakesThePlaceOfOneThatIsCancelled() {
        create(RECIPE, "", "a", "b", "c", "d");
        cluster.patch(Agent.class, "c", "spec: { cancel: true }");

        MockPod.runToEnd(cluster, "a", Event.Delivery.noNewCommits());

        assertThat(cluster.get(Agent.class, "d").hasStarted()).isTrue();
    }

    @Test
    void oneWhoseRecipeIsDeletedWhileItWaitsGivesItsSlotBack() {
        Manifests manifests = new Manifests(cluster);
        manifests.station("pool", "{ agentDefRef: null, recipes: ['*'], maxConcurrentRuns: 1 }");
        manifests.recipe(
                "deleted",
                "{ stationRef: pool, resources: { repos: [%s] }, delivery: { pullRequest: { apiUrl: '%s' } } }"
                        .formatted(firstRepo("token_secret: TOKEN"), github.apiUrl()));
        manifests.recipe("gitea", "stationRef: pool");
        create(RECIPE, "", "a", "b");
        create("deleted", "", "c");
        create("gitea", "", "d");
        assertThat(waiting()).containsExactly("c");
        assertThat(cluster.get(Agent.class, "d").reason()).contains(Reason.QUEUED);

        cluster.delete(AgentDefinition.class, "deleted");
        MockPod.runToEnd(cluster, "a", Event.Delivery.noNewCommits());

        assertThat(cluster.get(Agent.class, "d").hasStarted()).isTrue();
    }

    @Test
    void theSameTokenSharesTheLimitsUnderAnyKeyAndNothingElseDoes() {
        cluster.patch(
                Secret.class,
                Api.SECRET,
                "data: { COPY: %s, OTHER: %s }".formatted(base64(GitHubStandIn.TOKEN + "\n"), base64("another-token")));
        Manifests manifests = new Manifests(cluster);
        for (String key : List.of("COPY", "OTHER")) {
            manifests.recipe(
                    key.toLowerCase(Locale.ROOT),
                    "{ resources: { repos: [%s] }, delivery: { pullRequest: { apiUrl: '%s' } } }"
                            .formatted(firstRepo("token_secret: " + key), github.apiUrl()));
            manifests.station(key.toLowerCase(Locale.ROOT), "{}");
        }
        manifests.recipeAndStation("gitea", "{}");

        create(RECIPE, "", "a", "b");
        create("copy", "", "copy");
        create("other", "", "other");
        create("gitea", "", "gitea-1", "gitea-2", "gitea-3");

        assertThat(waiting()).containsExactly("copy");
    }
}
