package dev.postern.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Builds a Gitea repository, a recipe that delivers to it, a Station and an Agent, which all have the same name. A test
 * changes the defaults with JSON merge patches, written in YAML.
 */
final class Scenario {
    static final String COMMIT = "echo one > a.txt; git add -A; git commit -qm 'Add a'";

    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final String PREFIX = "t" + UUID.randomUUID().toString().substring(0, 4) + "-";

    final String name = PREFIX + COUNT.incrementAndGet();
    final GiteaRepo repo;

    private JsonNode recipe;
    private JsonNode station =
            Yaml.parse("{ agentDefRef: " + name + ", template: { spec: { containers: [{ name: agent }] } } }");
    private JsonNode agent = Yaml.parse("stationRef: " + name);

    private Scenario(Function<String, GiteaRepo> repoNamed) {
        repo = repoNamed.apply(name);
        recipe = Yaml.parse("""
                prompt: Fix it.
                delivery: { pullRequest: { base: main, titleTemplate: Fix it, apiUrl: "%s/api/v1" } }
                """.formatted(GiteaRepo.URL));
        repoFields("{}");
    }

    /** Creates no Gitea repository, for a run that clones nothing or clones from elsewhere. */
    static Scenario withoutRepo() {
        return new Scenario(name -> new GiteaRepo("nobody/" + name));
    }

    static Scenario on(GiteaRepo repo) {
        return new Scenario(_ -> repo);
    }

    /** The agent is this shell script, with the prompt as $1. */
    static Scenario exec(String script) {
        return new Scenario(GiteaRepo::create).script(script);
    }

    /** The agent is the real Claude Code. */
    static Scenario claude(Server model) {
        return new Scenario(GiteaRepo::create)
                .recipe("resources: { env: [{ name: ANTHROPIC_BASE_URL, value: '%s' }] }".formatted(model.url()));
    }

    /** The agent is the real CLI that this model id picks, with the memory that the largest needs. */
    static Scenario model(String id, Server model) {
        return new Scenario(GiteaRepo::create)
                .recipe("""
            model: %2$s
            resources:
              env:
                - { name: ANTHROPIC_BASE_URL, value: '%1$s' }
                - { name: OPENAI_BASE_URL, value: '%1$s/v1' }
                - { name: GOOGLE_GEMINI_BASE_URL, value: '%1$s' }
            """.formatted(model.url(), id))
                .pod(
                        "{ containers: [{ name: agent, resources: { limits: { memory: 2Gi }, requests: { memory: 256Mi } } }] }");
    }

    Scenario script(String script) {
        return recipe("{ model: exec, tool_config: { command: [sh, -ec, %s, agent] } }".formatted(Yaml.quote(script)));
    }

    Scenario repoFields(String patch) {
        JsonNode fields = Yaml.parse("{ name: app, url: '%s', token_secret: GH_TOKEN_APP }".formatted(repo.cloneUrl()));
        return recipe("resources: { repos: [%s] }".formatted(Yaml.patched(fields, Yaml.parse(patch))));
    }

    Scenario withForgeApi(String url) {
        return recipe("delivery: { pullRequest: { apiUrl: '%s' } }".formatted(url));
    }

    Scenario recipe(String patch) {
        return recipe(Yaml.parse(patch));
    }

    Scenario recipe(JsonNode patch) {
        recipe = Yaml.patched(recipe, patch);
        return this;
    }

    Scenario station(String patch) {
        station = Yaml.patched(station, Yaml.parse(patch));
        return this;
    }

    Scenario pod(Object patch) {
        return station("template: { spec: " + patch + " }");
    }

    Scenario image(String image) {
        return pod("{ containers: [{ name: agent, image: '" + image + "' }] }");
    }

    Scenario agent(String patch) {
        return agent(Yaml.parse(patch));
    }

    Scenario agent(JsonNode patch) {
        agent = Yaml.patched(agent, patch);
        return this;
    }

    Scenario parameters(Map<String, String> parameters) {
        return agent(new KubernetesSerialization().convertValue(Map.of("parameters", parameters), JsonNode.class));
    }

    String branch() {
        return "agent/" + name;
    }

    void createRecipe() {
        Cluster.create("AgentDefinition", name, recipe);
    }

    /** Creates an additional Agent for the same Station. */
    Run createAgent(String suffix) {
        Cluster.create("Agent", name + "-" + suffix, agent);
        return new Run(name + "-" + suffix);
    }

    /** Creates an Agent that redelivers the kept work of this scenario's Agent. */
    Run redeliver() {
        return withoutRepo()
                .agent("{ stationRef: %1$s, redeliver: %1$s }".formatted(name))
                .createAgent();
    }

    void createAllIn(String namespace) {
        Cluster.create(namespace, "AgentDefinition", name, recipe);
        Cluster.create(namespace, "Station", name, station);
        Cluster.create(namespace, "Agent", name, agent);
    }

    Run createAgent() {
        Cluster.create("Agent", name, agent);
        return new Run(name);
    }

    void createRecipeAndStation() {
        createRecipe();
        Cluster.create("Station", name, station);
    }

    Run start() {
        createRecipeAndStation();
        return createAgent();
    }

    AgentStatus run() {
        return start().awaitEnd();
    }
}
