package dev.postern.planner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Recipe;
import dev.postern.crds.StationSpec;
import dev.postern.kit.ChartDefaults;
import dev.postern.kit.Yaml;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs for the renderer, under the chart's default values. */
public final class Runs {
    public static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();
    static final Path GOLDEN = Path.of("src/test/resources/golden");

    private static final JsonNode DEFAULT_POD = Yaml.parse("containers: [{ name: agent }]");

    private Runs() {}

    public static PodSettings settings() throws IOException {
        return KUBERNETES.convertValue(ChartDefaults.podSettings(), PodSettings.class);
    }

    /** The file holds a recipe, perhaps a Station, and an Agent, in that order. */
    static RunRequest read(String name) throws IOException {
        return read(name, MissingNode.getInstance(), MissingNode.getInstance(), MissingNode.getInstance());
    }

    public static RunRequest mainJob(String recipe, String agent, String pod) throws IOException {
        return read("main-job", Yaml.parse(recipe), Yaml.parse(agent), Yaml.parse(pod));
    }

    public static RunRequest read(String name, JsonNode recipePatch, JsonNode agentPatch, JsonNode podPatch)
            throws IOException {
        List<JsonNode> documents =
                Yaml.documents(Files.readString(GOLDEN.resolve(name).resolve("input.yaml")));
        Agent agent = KUBERNETES.convertValue(documents.getLast(), Agent.class);
        agent.setSpec(
                KUBERNETES.convertValue(Yaml.patched(documents.getLast().path("spec"), agentPatch), AgentSpec.class));
        PodSpec pod = KUBERNETES.convertValue(Yaml.patched(DEFAULT_POD, podPatch), PodSpec.class);
        StationSpec station = documents.size() == 3
                ? KUBERNETES.convertValue(documents.get(1).path("spec"), StationSpec.class)
                : new StationSpec(
                        agent.getSpec().stationRef(), new PodTemplateSpec(null, pod), 30, 0, null, null, null);
        return new RunRequest(
                agent,
                agent.getSpec().stationRef(),
                station,
                KUBERNETES.convertValue(Yaml.patched(documents.getFirst().path("spec"), recipePatch), Recipe.class),
                null);
    }
}
