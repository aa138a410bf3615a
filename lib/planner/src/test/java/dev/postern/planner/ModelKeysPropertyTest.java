package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Json;
import dev.postern.planner.pod.RunManifests;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks where model keys end up in the Job and the plans, over seeded random Agents, recipes, Stations and chart values. */
class ModelKeysPropertyTest {
    private static final int CASES = 2000;

    private record Rendered(RandomRun given, RunManifests manifests) {}

    private static final List<Rendered> RENDERED = IntStream.range(0, CASES)
            .mapToObj(seed -> new RandomRun(new Random(seed * 7919L)))
            .flatMap(run -> run.render(run.agentsModel).map(manifests -> new Rendered(run, manifests)).stream())
            .toList();

    @Test
    void theAgentGetsNoModelKeyThatTheRecipesAuthorDidNotGiveIt() {
        assertThat(RENDERED).hasSizeGreaterThan(CASES / 3);
        for (Rendered each : RENDERED) {
            assertThat(readableByAgent(each.given(), each.manifests()))
                    .as("%s", each.given())
                    .allMatch(key -> isForTools(each.given(), key) || isForDirectUse(each.given(), key));
        }
    }

    @Test
    void anAgentsChoiceOfModelExposesOnlyTheKeyOfAListedProvider() {
        for (Rendered each : RENDERED) {
            RandomRun run = each.given();
            run.render(null)
                    .map(unchosen -> readableByAgent(run, unchosen))
                    .ifPresent(anyway -> assertThat(readableByAgent(run, each.manifests()))
                            .as("%s", run)
                            .allMatch(key -> anyway.contains(key) || isForDirectUse(run, key)));
        }
    }

    @Test
    void whatTheAuthorGaveToTheAgentsToolsStillArrives() {
        List<Rendered> withTools = RENDERED.stream()
                .filter(each -> !each.given().redelivery)
                .filter(each -> each.given().keys.stream().anyMatch(key -> isForTools(each.given(), key)))
                .toList();

        assertThat(withTools).hasSizeGreaterThan(100);
        for (Rendered each : withTools) {
            RandomRun run = each.given();
            assertThat(readableByAgent(run, each.manifests()))
                    .as("%s", run)
                    .containsAll(run.keys.stream()
                            .filter(key -> isForTools(run, key))
                            .toList());
        }
    }

    /** The recipe's own command gets everything. Otherwise a key is a tool's if no model of the recipe would read it. */
    private static boolean isForTools(RandomRun run, RandomRun.Key key) {
        if (run.recipesModel.cli().equals("exec") && run.model().equals(run.recipesModel)) {
            return true;
        }
        return key.place().isInRecipe()
                && !key.api().equals(run.recipesModel.api())
                && !key.api().equals(run.model().api())
                && !run.allowed.apis().contains(key.api());
    }

    /** The author set a switch for this CLI, named or listed its model, and the other provider needs this variable. */
    private static boolean isForDirectUse(RandomRun run, RandomRun.Key key) {
        return run.providerSwitch.cli().equals(run.model().cli())
                && (run.model().equals(run.recipesModel) || !run.allowed.globs().isEmpty())
                && run.providerSwitch.needs().contains(key.variable());
    }

    /** What the agent's container is given, less the variables from unseen sources that the supervisor removes. */
    private static List<RandomRun.Key> readableByAgent(RandomRun run, RunManifests manifests) {
        return manifests.job().getSpec().getTemplate().getSpec().getContainers().stream()
                .filter(container -> container.getName().equals("agent"))
                .flatMap(agent -> {
                    Map<String, String> files = manifests.plan().getStringData();
                    String given = Runs.KUBERNETES.asJson(agent) + files.get("agent.json") + files.get("prompt");
                    JsonNode plan = Json.parseTree(files.get("agent.json"));
                    List<String> withheld = plan.at("/environment/withheld")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList();
                    String named =
                            given.replace(plan.at("/environment/withheld").toString(), "");
                    return run.keys.stream().filter(key -> switch (key.place()) {
                        case RECIPE_VALUE, RECIPE_SECRET, STATION_VALUE, STATION_SECRET -> named.contains(key.marker());
                        case IMAGE -> !withheld.contains(key.variable());
                        case ENV_FROM -> !withheld.contains(run.envFromPrefix + key.variable());
                    });
                })
                .toList();
    }
}
