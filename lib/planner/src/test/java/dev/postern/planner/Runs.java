package dev.postern.planner;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.station.StationSpec;
import dev.postern.kit.ChartDefaults;
import dev.postern.kit.Yaml;
import dev.postern.planner.request.Redelivery;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.protocol.plan.CourierPlan;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs for the planner, under the chart's default values. */
public final class Runs {
    public static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();
    static final Path GOLDEN = Path.of("src/test/resources/golden");

    private static final JsonNode DEFAULT_POD = Yaml.parse("containers: [{ name: agent }]");

    private Runs() {}

    public static Planner planner() throws IOException {
        return new Planner(KUBERNETES.convertValue(ChartDefaults.podSettings(), PodSettings.class));
    }

    /** The file holds a recipe, perhaps a Station, and an Agent, in that order. */
    static RunRequest read(String name) throws IOException {
        return read(name, List.of(), List.of(), List.of());
    }

    public static RunRequest mainJob(String recipe, String agent, String pod) throws IOException {
        return read("main-job", Yaml.parse(recipe), Yaml.parse(agent), Yaml.parse(pod));
    }

    static RunRequest read(String name, JsonNode recipePatch, JsonNode agentPatch, JsonNode podPatch)
            throws IOException {
        return read(name, List.of(recipePatch), List.of(agentPatch), List.of(podPatch));
    }

    /** Returns the request as a redelivery of its own Agent's kept work. */
    public static RunRequest asRedelivery(RunRequest request) {
        request.agent().setStatus(KUBERNETES.unmarshal("phase: Failed", AgentStatus.class));
        CourierPlan.FromKeptWork work =
                new CourierPlan.FromKeptWork("kept", null, "a".repeat(40), "b".repeat(40), null, List.of(), null);
        return new RunRequest(
                request.agent(),
                request.stationName(),
                request.station(),
                request.recipe(),
                new Redelivery(request.agent(), work),
                null);
    }

    private static JsonNode patched(JsonNode target, List<JsonNode> patches) {
        return patches.stream().reduce(target, Yaml::patched);
    }

    static RunRequest read(
            String name, List<JsonNode> recipePatches, List<JsonNode> agentPatches, List<JsonNode> podPatches)
            throws IOException {
        List<JsonNode> documents =
                Yaml.documents(Files.readString(GOLDEN.resolve(name).resolve("input.yaml")));
        Agent agent = KUBERNETES.convertValue(documents.getLast(), Agent.class);
        agent.setSpec(
                KUBERNETES.convertValue(patched(documents.getLast().path("spec"), agentPatches), AgentSpec.class));
        PodSpec pod = KUBERNETES.convertValue(patched(DEFAULT_POD, podPatches), PodSpec.class);
        StationSpec station = documents.size() == 3
                ? KUBERNETES.convertValue(documents.get(1).path("spec"), StationSpec.class)
                : new StationSpec(
                        agent.getSpec().stationRef(), null, new PodTemplateSpec(null, pod), 30, 0, null, null, null);
        return new RunRequest(
                agent,
                agent.getSpec().stationRef(),
                station,
                KUBERNETES.convertValue(patched(documents.getFirst().path("spec"), recipePatches), Recipe.class),
                null,
                null);
    }
}
