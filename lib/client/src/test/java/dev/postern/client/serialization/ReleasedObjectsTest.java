package dev.postern.client.serialization;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.CheckedResource;
import dev.postern.kit.ReleasedFixtures;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.WatchEvent;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads the objects that the last release wrote, as the operator's watches do. */
class ReleasedObjectsTest {
    private static final ResourceSerialization SERIALIZATION = new ResourceSerialization();

    /** The only fields that writing may add to an object. Each of these values means the same as no value. */
    private static final JsonNode DEFAULTS = Yaml.parse("""
            /spec/concurrencyPolicy: Allow
            /spec/delivery/commitChanges: false
            /spec/delivery/pullRequest/draft: false
            /spec/issues/commands: false
            /spec/issues/followUp/checks: false
            /spec/issues/followUp/comments: false
            /spec/issues/followUp/conflicts: false
            /spec/issues/followUp/maxRounds: 3
            /spec/issues/followUp/reviews: false
            /spec/maxConcurrentRuns: 0
            /spec/output: {}
            /spec/resources: {}
            /spec/resources/env/*/value: ""
            /spec/resources/repos/*/submodules: false
            /spec/suspend: false
            """);

    static Stream<Named<JsonNode>> releasedObjects() {
        return ReleasedFixtures.objects().stream()
                .map(object -> Named.of(
                        object.path("kind").asText() + " "
                                + object.at("/metadata/name").asText(),
                        object));
    }

    @ParameterizedTest
    @MethodSource("releasedObjects")
    void anObjectIsReadAndWrittenBackWithNoFieldLostOrChanged(JsonNode released) {
        String event = Yaml.quote(Map.of("type", "ADDED", "object", released));

        CheckedResource<?, ?> read = (CheckedResource<?, ?>)
                SERIALIZATION.unmarshal(event, WatchEvent.class).getObject();

        assertThat(read.fault()).isEmpty();
        Map<String, JsonNode> written = fields(Yaml.parse(SERIALIZATION.asJson(read)));
        fields(released)
                .forEach((pointer, value) ->
                        assertThat(written.remove(pointer)).as(pointer).isEqualTo(value));
        written.forEach((pointer, added) -> assertThat(added)
                .as("the added field " + pointer)
                .isEqualTo(DEFAULTS.get(pointer.replaceAll("/[0-9]+/", "/*/"))));
    }

    @Test
    void theFixturesHoldEachKindAndEachStageOfARunAndOfAnIssue() {
        assertThat(valuesAt("/kind")).containsOnly("AgentDefinition", "Station", "Agent", "AgentSpawner");
        assertThat(valuesAt("/status/phase")).containsOnly("Pending", "Running", "Succeeded", "Failed");
        assertThat(valuesAt("/status/delivery/status")).contains("opened", "failed");
        assertThat(valuesAt("/status/delivery/undelivered/kept")).contains("true");
        assertThat(Stream.concat(valuesAt("/status/issues/0/step"), valuesAt("/status/issues/1/step")))
                .containsOnly("Claiming", "Working", "Watching");
    }

    private static Stream<String> valuesAt(String pointer) {
        return ReleasedFixtures.objects().stream()
                .map(object -> object.at(pointer))
                .filter(JsonNode::isValueNode)
                .map(JsonNode::asText);
    }

    /** Each value by its JSON pointer, so that a failure names the field. */
    private static Map<String, JsonNode> fields(JsonNode object) {
        Map<String, JsonNode> fields = new TreeMap<>();
        collect("", object, fields);
        return fields;
    }

    private static void collect(String pointer, JsonNode value, Map<String, JsonNode> fields) {
        if (value.isEmpty()) {
            fields.put(pointer, value);
        } else if (value.isObject()) {
            value.forEachEntry((name, child) -> collect(pointer + "/" + name, child, fields));
        } else {
            for (int i = 0; i < value.size(); i++) {
                collect(pointer + "/" + i, value.get(i), fields);
            }
        }
    }
}
