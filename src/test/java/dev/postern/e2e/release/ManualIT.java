package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies every manifest of the manual and the examples, in a namespace that the operator does not watch. */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```$");

    @BeforeAll
    static void createANamespace() {
        Cluster.sh("kubectl create namespace manual");
    }

    static Stream<Named<String>> manifests() throws IOException {
        List<Named<String>> found = new ArrayList<>();
        for (String page :
                Cluster.sh("ls README.md CHANGELOG.md docs/*.md").lines().toList()) {
            BLOCK.matcher(Files.readString(Path.of(page)))
                    .results()
                    .forEach(block -> found.add(Named.of(page, block.group(1))));
        }
        for (String file :
                Cluster.sh("grep -rl '^apiVersion: agents' examples").lines().toList()) {
            found.add(Named.of(file, Files.readString(Path.of(file))));
        }
        return found.stream();
    }

    /** A block is chart values, a part of a recipe that starts at {@code spec}, or whole objects. */
    @ParameterizedTest
    @MethodSource("manifests")
    void isAccepted(String text, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("shown.yaml");
        if (text.startsWith("# values.yaml")) {
            Files.writeString(file, text);
            assertThat(Cluster.sh(
                            "helm template shown charts/postern --namespace manual --set crds.install=false --values "
                                    + file + " | kubectl apply --dry-run=server -f -"))
                    .contains("deployment.apps/shown created");
            return;
        }
        JsonNode recipe = Yaml.parse(Files.readString(Path.of("examples/bug-fixer.yaml")));
        JsonNode place = Yaml.parse("metadata: { namespace: manual, generateName: null }");
        List<String> objects = new ArrayList<>();
        for (JsonNode shown : Yaml.documents(text)) {
            ObjectNode object =
                    (ObjectNode) Yaml.patched(shown.has("kind") ? shown : Yaml.patched(recipe, shown), place);
            object.withObject("/metadata").put("name", "shown-" + UUID.randomUUID());
            objects.add(object.toString());
        }
        Files.writeString(file, "---\n" + String.join("\n---\n", objects));

        assertThat(Cluster.sh("kubectl apply --validate=strict -f %1$s; kubectl agent lint %1$s".formatted(file)))
                .endsWith("Objects checked: " + objects.size() + ". Problems: 0.");
    }
}
