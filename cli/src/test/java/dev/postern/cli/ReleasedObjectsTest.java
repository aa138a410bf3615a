package dev.postern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Command;
import dev.postern.kit.ReleasedFixtures;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.kit.github.GitHubStandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the plugin as a process on the objects and the kept work that the last release wrote. */
class ReleasedObjectsTest {
    @TempDir
    private Path folder;

    @Test
    void lintAcceptsEveryObject() throws IOException {
        List<JsonNode> objects = ReleasedFixtures.objects();
        Files.writeString(
                folder.resolve("objects.yaml"),
                Yaml.quote(Map.of("apiVersion", "v1", "kind", "List", "items", objects)));

        Command lint = plugin("lint", "objects.yaml");

        assertThat(lint.exitCode()).as(lint.output()).isZero();
        assertThat(lint.output()).contains(Integer.toString(objects.size()));
    }

    @Test
    void diffShowsEveryCommitAndFileOfTheKeptWork() throws IOException {
        JsonNode agent = ReleasedFixtures.agentWithKeptWork();
        JsonNode kept = agent.at("/status/delivery/undelivered");
        try (GitHubStandIn forge = new GitHubStandIn(Files.createDirectory(folder.resolve("forge")), "127.0.0.1");
                Server cluster = apiServer(objectsPointedAt(forge))) {
            ReleasedFixtures.restoreRepository(forge.createRepository("acme/app"));
            Files.writeString(folder.resolve("kubeconfig"), """
                    current-context: test
                    contexts: [{ name: test, context: { cluster: test, namespace: ai-agents } }]
                    clusters: [{ name: test, cluster: { server: "%s" } }]
                    """.formatted(cluster.url()));

            Command diff = plugin("diff", agent.at("/metadata/name").asText(), "--kubeconfig", "kubeconfig");

            assertThat(diff.exitCode()).as(diff.output()).isZero();
            assertThat(diff.output())
                    .containsSubsequence(
                            "Add a script and its key",
                            "new file mode 100755",
                            "+echo hi",
                            "+public",
                            "new file mode 120000",
                            "commit " + kept.path("withoutEdits").asText(),
                            "+Hallo",
                            "rename to MANUAL.md",
                            "b/logo.bin differ",
                            "commit " + kept.path("commit").asText(),
                            "+unfinished");
        }
    }

    /** The recipes name the forge of the cluster on which they were recorded, so this replaces that forge and its token. */
    private static List<JsonNode> objectsPointedAt(GitHubStandIn forge) {
        JsonNode forgeFields = Yaml.parse("""
                spec:
                  resources: { repos: [{ name: app, url: "%s", token_secret: token }] }
                  delivery: { pullRequest: { apiUrl: "%s" } }
                """.formatted(forge.cloneUrl("acme/app"), forge.apiUrl()));
        JsonNode token =
                Yaml.parse("{ apiVersion: v1, kind: Secret, metadata: { name: agent-secrets }, data: { token: %s } }"
                        .formatted(Base64.getEncoder().encodeToString(GitHubStandIn.TOKEN.getBytes(UTF_8))));
        return Stream.concat(ReleasedFixtures.objects().stream(), Stream.of(ReleasedFixtures.keptWorkSecret(), token))
                .map(object -> object.path("kind").asText().equals("AgentDefinition")
                        ? Yaml.patched(object, forgeFields)
                        : object)
                .toList();
    }

    /** Answers a request for one of these objects, or for all of one kind. */
    private static Server apiServer(List<JsonNode> objects) {
        return new Server(request -> {
            String[] resource = request.uri()
                    .getPath()
                    .replaceFirst("^/(api|apis/[^/]+)/[^/]+/(namespaces/[^/]+/)?", "")
                    .split("/", 2);
            List<JsonNode> ofKind = objects.stream()
                    .filter(object ->
                            resource[0].equals(object.path("kind").asText().toLowerCase(Locale.ROOT) + "s"))
                    .toList();
            if (resource.length == 1) {
                return Server.Response.json(200, Map.of("items", ofKind));
            }
            return ofKind.stream()
                    .filter(object -> object.at("/metadata/name").asText().equals(resource[1]))
                    .findFirst()
                    .map(object -> Server.Response.json(200, object))
                    .orElseGet(() -> Server.Response.json(404, Map.of()));
        });
    }

    private Command plugin(String... arguments) {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        return Command.run(
                folder, Map.of(), Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }
}
