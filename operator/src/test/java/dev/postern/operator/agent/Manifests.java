package dev.postern.operator.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.kit.Yaml;
import dev.postern.operator.MockCluster;

/** Creates a recipe, a Station and Agents on the mock server. Each patch is a merge patch to the spec, in YAML. */
public record Manifests(MockCluster cluster) {
    /** The operator never calls it, because no test that uses it creates the Secret with its token. */
    private static final String UNUSED_FORGE = "https://forge.invalid";

    /** A recipe that delivers to a Gitea at this address. */
    public static JsonNode deliveringRecipe(String forgeUrl) {
        return Yaml.parse("""
                prompt: Fix it.
                resources: { repos: [{ name: app, url: '%1$s/acme/app.git', token_secret: GH_TOKEN_APP }] }
                delivery: { pullRequest: { base: main, titleTemplate: Fix it, apiUrl: '%1$s/api/v1' } }
                """.formatted(forgeUrl));
    }

    public AgentDefinition recipe(String name, Object patch) {
        return cluster.create(AgentDefinition.class, name, spec(deliveringRecipe(UNUSED_FORGE), patch));
    }

    /** Its recipe has the same name. */
    public Station station(String name, Object patch) {
        JsonNode station =
                Yaml.parse("{ agentDefRef: " + name + ", template: { spec: { containers: [{ name: agent }] } } }");
        return cluster.create(Station.class, name, spec(station, patch));
    }

    public void recipeAndStation(String name, Object stationPatch) {
        recipe(name, "{}");
        station(name, stationPatch);
    }

    public Agent agent(String name, String station) {
        return agent(name, station, "{}");
    }

    public Agent agent(String name, String station, Object patch) {
        return cluster.create(Agent.class, name, spec(Yaml.parse("stationRef: " + station), patch));
    }

    /** Creates the Agents PREFIX0, PREFIX1 and so on as fast as it can. */
    public void burst(String prefix, int count, String station) {
        for (int index = 0; index < count; index++) {
            cluster.createWithoutWaiting(Agent.class, prefix + index, "spec: { stationRef: " + station + " }");
        }
        cluster.awaitIdle();
    }

    public static String message(Agent agent) {
        return agent.getStatus().conditions().getFirst().getMessage();
    }

    private static String spec(JsonNode base, Object patch) {
        return "spec: " + Yaml.patched(base, patch instanceof JsonNode tree ? tree : Yaml.parse(patch.toString()));
    }
}
