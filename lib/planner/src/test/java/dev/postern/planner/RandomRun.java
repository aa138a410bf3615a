package dev.postern.planner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** An Agent, a recipe, a Station and chart values, with model keys in every place that can hold one. */
final class RandomRun {
    /** @param api empty for one that the gateway does not front */
    record Model(String id, String cli, String api) {}

    /** @param apis those to which the globs can lead */
    record Allowed(List<String> globs, List<String> apis) {}

    /** @param needs the variables that the CLI then reads itself */
    record Switch(String variable, String value, String cli, List<String> needs) {}

    /** @param marker its value, or the name that it has in its Secret */
    record Key(Place place, String variable, String api, String marker) {}

    enum Place {
        RECIPE_VALUE,
        RECIPE_SECRET,
        STATION_VALUE,
        STATION_SECRET,
        ENV_FROM,
        IMAGE;

        boolean isInRecipe() {
            return this == RECIPE_VALUE || this == RECIPE_SECRET;
        }
    }

    private static final List<Model> MODELS = List.of(
            new Model("claude-sonnet-4-6", "claude", "anthropic"),
            new Model("OPUS", "claude", "anthropic"),
            new Model("gpt-5", "codex", "openai"),
            new Model("gemini-2.5-pro", "gemini", "google"),
            new Model("opencode/anthropic/claude-x", "opencode", "anthropic"),
            new Model("opencode/o3", "opencode", "openai"),
            new Model("opencode/google/gemini-x", "opencode", "google"),
            new Model("opencode/openrouter/x", "opencode", ""),
            new Model("opencode/Anthropic/claude-x", "opencode", ""),
            new Model("claude-x/y-opencode", "opencode", ""),
            new Model("exec", "exec", ""));

    private static final List<Allowed> ALLOWED = List.of(
            new Allowed(List.of(), List.of()),
            new Allowed(List.of(), List.of()),
            new Allowed(List.of("*"), List.of("anthropic", "openai", "google")),
            new Allowed(List.of("opencode/*"), List.of("anthropic", "openai", "google")),
            new Allowed(List.of("claude-*", "gpt-?"), List.of("anthropic", "openai")),
            new Allowed(List.of("opencode/openrouter/*", "gemini-*"), List.of("google")));

    private static final Map<String, List<String>> VARIABLES = new TreeMap<>(Map.of(
            "anthropic",
            List.of("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"),
            "openai",
            List.of("OPENAI_API_KEY", "CODEX_API_KEY", "OPENAI_CUSTOM_HEADERS"),
            "google",
            List.of("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_CLI_CUSTOM_HEADERS")));

    private static final List<Switch> SWITCHES = List.of(
            new Switch("UNRELATED", "1", "", List.of()),
            new Switch("CLAUDE_CODE_USE_BEDROCK", "no", "", List.of()),
            new Switch("CLAUDE_CODE_USE_BEDROCK", "1", "claude", List.of("ANTHROPIC_CUSTOM_HEADERS")),
            new Switch("CLAUDE_CODE_USE_MANTLE", "true", "claude", List.of("ANTHROPIC_CUSTOM_HEADERS")),
            new Switch("CLAUDE_CODE_CLIENT_CERT", "/cert.pem", "claude", VARIABLES.get("anthropic")),
            new Switch(
                    "GOOGLE_GENAI_USE_VERTEXAI",
                    "true",
                    "gemini",
                    List.of("GOOGLE_API_KEY", "GEMINI_CLI_CUSTOM_HEADERS")));

    final Model recipesModel;
    final Model agentsModel;
    final Allowed allowed;
    final Switch providerSwitch;
    final String envFromPrefix;
    final boolean redelivery;
    final List<Key> keys = new ArrayList<>();

    private final ObjectNode recipe = Json.MAPPER.createObjectNode();
    private final ObjectNode container = Json.MAPPER.createObjectNode().put("name", "agent");
    private final PodSettings settings;

    RandomRun(Random random) {
        recipesModel = pick(random, MODELS);
        agentsModel = random.nextInt(4) == 0 ? null : pick(random, MODELS);
        allowed = pick(random, ALLOWED);
        providerSwitch = pick(random, SWITCHES);
        envFromPrefix = pick(random, List.of("", "", "TEAM_"));
        redelivery = random.nextInt(20) == 0;
        settings = new PodSettings(
                pick(random, List.of("postern-agent", "maven")),
                "IfNotPresent",
                List.of(),
                new PodSettings.ContainerResources(
                        new ResourceRequirements(),
                        new ResourceRequirements(),
                        new ResourceRequirements(),
                        new ResourceRequirements()),
                pick(
                        random,
                        List.of(
                                NetworkSettings.DIRECT,
                                new NetworkSettings("", URI.create("http://proxy.example.com:3128"), List.of()))),
                new PodSettings.Egress(List.of("*"), false, Map.of(), List.of()),
                new PodSettings.Costs(20.0, Map.of()),
                new PodSettings.Placement(null, false),
                null);
        writeRecipe(random);
        container.put("image", pick(random, List.of("", "maven")));
        container
                .withArray("envFrom")
                .addObject()
                .put("prefix", envFromPrefix)
                .putObject("secretRef")
                .put("name", "team");
        set(
                pick(random, List.of(Place.RECIPE_VALUE, Place.STATION_VALUE)),
                providerSwitch.variable(),
                providerSwitch.value());
        VARIABLES.forEach((api, names) -> names.stream()
                .filter(_ -> random.nextInt(3) == 0)
                .forEach(name -> addKey(pick(random, List.of(Place.values())), name, api)));
        if (random.nextBoolean()) {
            addKey(Place.RECIPE_SECRET, "KEY_FOR_THE_TESTS", "none");
        }
    }

    Model model() {
        return requireNonNullElse(agentsModel, recipesModel);
    }

    /** Empty if the run is refused. */
    Optional<RunManifests> render(Model chosen) {
        // What an outsider's issue could say.
        Map<String, String> parameters = Map.of(
                "issue_body",
                "$(ANTHROPIC_API_KEY) {env:OPENAI_API_KEY}",
                "model",
                "exec",
                "CLAUDE_CODE_USE_BEDROCK",
                "1");
        Agent agent = RunRequest.sample(AgentSpec.of("s", parameters)
                .withTaskId("$(GEMINI_API_KEY)")
                .withModel(chosen == null ? null : chosen.id()));
        StationSpec station = Runs.KUBERNETES.unmarshal(
                "{\"agentDefRef\": \"r\", \"template\": {\"spec\": {\"containers\": [" + container + "]}}}",
                StationSpec.class);
        RunRequest request =
                new RunRequest(agent, "s", station, Runs.KUBERNETES.convertValue(recipe, Recipe.class), null, null);
        try {
            return Optional.of(new Planner(settings).render(redelivery ? Runs.asRedelivery(request) : request));
        } catch (Rejection _) {
            return Optional.empty();
        }
    }

    private void writeRecipe(Random random) {
        recipe.put("prompt", "{issue_body}").put("model", recipesModel.id());
        allowed.globs().forEach(glob -> recipe.withArray("allowedModels").add(glob));
        recipe.withObject("/resources")
                .withArray("repos")
                .addObject()
                .put("name", "app")
                .put("url", "acme/app")
                .put("token_secret", "GIT");
        // A recipe with a command and another model is not Ready, but an Agent can still choose exec.
        if (recipesModel.cli().equals("exec") || model().cli().equals("exec")) {
            recipe.withObject("/tool_config").withArray("command").add("sh");
        }
        if (redelivery || random.nextBoolean()) {
            recipe.withObject("/delivery/pullRequest").put("base", "main").put("titleTemplate", "Fix");
        }
    }

    private void addKey(Place place, String variable, String api) {
        Key key = new Key(place, variable, api, "key-" + keys.size() + "-marker");
        keys.add(key);
        set(place, variable, key.marker());
    }

    private void set(Place place, String variable, String value) {
        switch (place) {
            case RECIPE_VALUE ->
                recipe.withArray("/resources/env")
                        .addObject()
                        .put("name", variable)
                        .put("value", value);
            case RECIPE_SECRET ->
                recipe.withArray("/resources/secrets")
                        .addObject()
                        .put("name", variable)
                        .put("ref", value);
            case STATION_VALUE ->
                container.withArray("env").addObject().put("name", variable).put("value", value);
            case STATION_SECRET ->
                container
                        .withArray("env")
                        .addObject()
                        .put("name", variable)
                        .withObject("/valueFrom/secretKeyRef")
                        .put("name", "team")
                        .put("key", value);
            case ENV_FROM, IMAGE -> {
                // No manifest shows these.
            }
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return "recipe " + recipe + ", agent container " + container + ", the Agent's model " + agentsModel;
    }
}
