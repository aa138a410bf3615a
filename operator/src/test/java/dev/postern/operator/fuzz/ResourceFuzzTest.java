package dev.postern.operator.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Text;
import dev.postern.crds.Api;
import dev.postern.kit.Command;
import dev.postern.kit.ProjectFiles;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Takes mutated objects from a list or a watch event to a rendered Job, in a JVM with under a third of the operator's heap. */
class ResourceFuzzTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int BATCHES = Integer.getInteger("batches", 4);
    private static final int BATCH_SIZE = 50;

    private static final String SPAWNER = """
            kind: AgentSpawner
            spec: { stationRef: java, schedule: '0 3 * * *', parameters: { library: a }, issues: {} }
            status:
              repository: { apiUrl: 'https://git.example.com/api/v1', name: acme/app, secretKey: git.token }
              issues: [{ number: 1, step: Working, firstAgent: a, workingLabel: w, labelledAt: '2026-01-01T00:00:00Z' }]
            """;

    private record Kind(JsonNode healthy, JsonNode schema) {
        ObjectNode copy(String name) {
            ObjectNode object = healthy.deepCopy();
            object.put("apiVersion", Api.GROUP + "/" + Api.VERSION).withObject("status");
            object.putObject("metadata")
                    .put("name", name)
                    .put("namespace", "team")
                    .put("uid", name)
                    .put("resourceVersion", "1")
                    .put("creationTimestamp", "2026-01-01T00:00:00Z");
            return object;
        }

        String mutated(int number) {
            Random random = new Random(SEED * 1_000_003 + number * 7919L);
            ObjectNode object = copy("case-" + number);
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                new ResourceMutator(random).mutate(object, schema);
            }
            return object.toString();
        }
    }

    @Test
    void eachObjectIsRenderedOrRefusedWithoutACrash() throws IOException {
        Map<String, Kind> kinds = new HashMap<>();
        String healthy =
                Files.readString(ProjectFiles.path("lib/planner/src/test/resources/golden/own-station/input.yaml"));
        for (JsonNode object : Yaml.documents(healthy + "---\n" + SPAWNER)) {
            String plural = object.path("kind").asText().toLowerCase(Locale.ROOT) + "s";
            JsonNode crd = Yaml.parse(Files.readString(ProjectFiles.path("crds/" + plural + ".yaml")));
            kinds.put(plural, new Kind(object, crd.at("/spec/versions/0/schema/openAPIV3Schema")));
        }

        Command operator = runTarget(kinds);

        String output = operator.output();
        assertThat(operator.exitCode())
                .as(Text.truncate(output.substring(Math.max(0, output.lastIndexOf(" case-") - 20)), 8000))
                .isZero();
        for (Class<?> kind : FuzzTarget.KINDS) {
            assertThat(output.lines()
                            .filter(line -> line.startsWith(kind.getSimpleName() + " case-"))
                            .map(line -> line.split(" ")[2]))
                    .as(kind.getSimpleName())
                    .hasSize(BATCHES * BATCH_SIZE)
                    .contains("Rendered", "InvalidField", "LimitExceeded");
        }
    }

    private static Command runTarget(Map<String, Kind> kinds) throws IOException {
        try (Server api =
                new Server(request -> Server.Response.text(200, "application/json", answer(kinds, request)))) {
            return Command.run(
                    Path.of("."),
                    Map.of(),
                    "timeout",
                    "10m",
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx96m",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    FuzzTarget.class.getName(),
                    api.url(),
                    "" + BATCHES,
                    "" + BATCH_SIZE);
        }
    }

    private static String answer(Map<String, Kind> kinds, Server.Request request) {
        List<String> path = List.of(request.uri().getPath().split("/"));
        if (path.getLast().equals("healthy")) {
            return kinds.get(path.get(path.size() - 2)).copy("healthy").toString();
        }
        int first = Integer.parseInt(request.query().get("labelSelector").split("=")[1]) * BATCH_SIZE;
        Stream<String> objects =
                IntStream.range(first, first + BATCH_SIZE).mapToObj(kinds.get(path.getLast())::mutated);
        return request.query().containsKey("watch")
                ? objects.map(object -> "{\"type\":\"ADDED\",\"object\":" + object + "}\n")
                        .collect(joining())
                : objects.collect(joining(",", "{\"items\":[", "]}"));
    }
}
