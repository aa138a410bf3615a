package dev.postern.planner.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.Planner;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReferenceResolverTest {
    private static final Instant CREATED = Instant.parse("2026-01-01T00:00:00Z");
    private static final PodTemplateSpec DEFAULT_TEMPLATE = new PodTemplateSpec();

    private final List<Station> stations = new ArrayList<>();
    private final List<AgentDefinition> recipes = new ArrayList<>();
    private boolean defaultStation = true;

    private static <T extends HasMetadata> T named(T resource, String name) {
        resource.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withCreationTimestamp(CREATED.toString())
                .build());
        return resource;
    }

    private void addRecipe(String name) {
        recipes.add(named(new AgentDefinition(), name));
        recipes.getLast().setSpec(Planner.PLAIN_RECIPE);
    }

    private void addStation(String name, String recipe) {
        stations.add(named(new Station(), name));
        stations.getLast().setSpec(new StationSpec(recipe, null, new PodTemplateSpec(), 5, 0, null, null, null));
    }

    private ReferenceResolver.Result resolveAfter(long seconds) {
        Catalog catalog = new Catalog() {
            @Override
            public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                return Stream.concat(stations.stream(), recipes.stream())
                        .filter(type::isInstance)
                        .map(type::cast)
                        .filter(object -> object.getMetadata().getName().equals(name))
                        .findAny();
            }

            @Override
            public List<Station> stations() {
                return stations;
            }
        };
        Agent agent = named(new Agent(), "run");
        agent.setSpec(new KubernetesSerialization().unmarshal("stationRef: fixer", AgentSpec.class));
        return new ReferenceResolver(
                        catalog,
                        defaultStation
                                ? new StationSpec("default", null, DEFAULT_TEMPLATE, 30, 0, null, null, null)
                                : null,
                        CREATED.plusSeconds(seconds))
                .resolve(agent);
    }

    private ReferenceResolver.Unresolved missingAfter(long seconds) {
        return (ReferenceResolver.Unresolved) resolveAfter(seconds);
    }

    @Test
    void waitsTenMinutesAndThenFails() {
        String message = "no Station or AgentDefinition named fixer was found";

        assertThat(missingAfter(599))
                .isEqualTo(new ReferenceResolver.Waiting(Reason.STATION_NOT_FOUND, message, Duration.ofSeconds(1)));
        assertThat(missingAfter(600))
                .isEqualTo(new ReferenceResolver.Rejected(Reason.STATION_NOT_FOUND, message + " (waited 10 minutes)"));
    }

    @Test
    void aStationWaitsForItsRecipeAndThenResolvesAtOnce() {
        addStation("fixer", "recipe");
        assertThat(missingAfter(0).reason()).isEqualTo(Reason.RECIPE_NOT_FOUND);

        addRecipe("recipe");
        assertThat(((ReferenceResolver.Found) resolveAfter(0)).run().station().deadlineMinutes())
                .isEqualTo(5);
    }

    @Test
    void theDefaultStationWaitsUntilARecipeIsFiveSecondsOld() {
        addRecipe("fixer");

        assertThat(missingAfter(5).reason()).isEqualTo(Reason.RECIPE_IS_NEW);
        assertThat(((ReferenceResolver.Found) resolveAfter(6)).run().station().template())
                .isSameAs(DEFAULT_TEMPLATE);
    }

    @Test
    void theDefaultStationIsNotUsedForARecipeThatHasItsOwn() {
        addRecipe("fixer");
        addStation("sandboxed", "fixer");

        assertThat(missingAfter(60).message()).endsWith("set stationRef to sandboxed");
    }

    @Test
    void theDefaultStationCanBeOff() {
        addRecipe("fixer");
        defaultStation = false;

        assertThat(missingAfter(60).message()).contains("the default Station is off");
    }
}
