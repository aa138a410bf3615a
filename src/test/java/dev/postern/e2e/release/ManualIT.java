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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies every manifest of the manual and the examples, in a namespace that the operator does not watch. */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```$");
    private static final String VALUES = "# values.yaml";

    @BeforeAll
    static void createANamespace() {
        Cluster.sh("kubectl create namespace manual");
    }

    private static List<Named<String>> blocks() throws IOException {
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
        return found;
    }

    static Stream<Named<String>> values() throws IOException {
        return blocks().stream().filter(block -> block.getPayload().startsWith(VALUES));
    }

    @ParameterizedTest
    @MethodSource("values")
    void chartValuesAreAccepted(String text, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("values.yaml"), text);

        assertThat(Cluster.sh("helm template shown charts/postern --namespace manual --set crds.install=false --values "
                        + file + " | kubectl apply --dry-run=server -f -"))
                .contains("deployment.apps/shown created");
    }

    /** Each object gets a file that is named after its page, so that an error says where it is from. */
    @Test
    void objectsAreAccepted(@TempDir Path folder) throws IOException {
        int count = 0;
        for (Named<String> block : blocks()) {
            for (JsonNode object : objectsOf(block.getPayload())) {
                String name = "%s-%d.yaml".formatted(block.getName().replace('/', '-'), count++);
                Files.writeString(folder.resolve(name), object.toString());
            }
        }

        assertThat(Cluster.sh("kubectl apply --validate=strict -f %1$s; kubectl agent lint %1$s/*".formatted(folder)))
                .endsWith("Objects checked: " + count + ". Problems: 0.");
    }

    /** A block is chart values, a part of a recipe that starts at {@code spec}, or whole objects. */
    private static List<JsonNode> objectsOf(String block) throws IOException {
        if (block.startsWith(VALUES)) {
            return List.of();
        }
        JsonNode recipe = Yaml.parse(Files.readString(Path.of("examples/bug-fixer.yaml")));
        JsonNode place = Yaml.parse("metadata: { namespace: manual, generateName: null }");
        List<JsonNode> objects = new ArrayList<>();
        for (JsonNode shown : Yaml.documents(block)) {
            ObjectNode object =
                    (ObjectNode) Yaml.patched(shown.has("kind") ? shown : Yaml.patched(recipe, shown), place);
            object.withObject("/metadata").put("name", "shown-" + UUID.randomUUID());
            objects.add(object);
        }
        return objects;
    }
}
