package dev.postern.crds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.crds.CrdCompatibility.Change;
import dev.postern.crds.CrdCompatibility.Kind;
import dev.postern.kit.ReleasedFixtures;
import dev.postern.kit.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdCompatibilityTest {
    private static JsonNode crd(String specSchema) {
        return Yaml.parse("""
                spec:
                  group: example.com
                  scope: Namespaced
                  names: { kind: Thing, plural: things }
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      subresources: { status: {} }
                      schema: { openAPIV3Schema: { type: object, properties: { spec: { %s } } } }
                """.formatted(specSchema == null ? "" : specSchema));
    }

    private static List<Change> changes(String released, String current) {
        return CrdCompatibility.breakingChanges(crd(released), crd(current));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FIELD_REMOVED          | .a   | properties: { a: {}, b: {} }               | properties: { b: {} }
            FIELD_REMOVED          | .a   | properties: { a: {} }                      |
            FIELD_REMOVED          | [].a | items: { properties: { a: {} } }           | items: { properties: { b: {} } }
            FIELD_REMOVED          | .*   | additionalProperties: { type: string }     |
            TYPE_CHANGED           |      | type: string                               | type: integer
            TYPE_CHANGED           | .*   | additionalProperties: { type: string }     | additionalProperties: { type: object }
            TYPE_CHANGED           |      | x-kubernetes-int-or-string: true           |
            TYPE_CHANGED           |      | nullable: true                             | nullable: false
            TYPE_CHANGED           |      |                                            | format: date-time
            NEWLY_REQUIRED         | .b   | required: [a]                              | required: [a, b]
            NEWLY_REQUIRED         | .a   |                                            | properties: { a: {} }, required: [a]
            ENUM_NARROWED          |      | enum: [a, b]                               | enum: [a, c]
            ENUM_NARROWED          |      |                                            | enum: [a]
            LIMIT_TIGHTENED        |      | minimum: 0                                 | minimum: 1
            LIMIT_TIGHTENED        |      |                                            | minimum: -5
            LIMIT_TIGHTENED        |      | maximum: 10                                | maximum: 9.5
            LIMIT_TIGHTENED        |      | maximum: 10                                | maximum: 10, exclusiveMaximum: true
            LIMIT_TIGHTENED        |      | minimum: 0                                 | minimum: 0, exclusiveMinimum: true
            LIMIT_TIGHTENED        |      |                                            | minLength: 1
            LIMIT_TIGHTENED        |      | maxLength: 253                             | maxLength: 63
            LIMIT_TIGHTENED        |      | minItems: 1                                | minItems: 2
            LIMIT_TIGHTENED        |      |                                            | maxItems: 1000
            LIMIT_TIGHTENED        |      |                                            | uniqueItems: true
            LIMIT_TIGHTENED        |      |                                            | minProperties: 1
            LIMIT_TIGHTENED        |      | maxProperties: 9                           | maxProperties: 8
            PATTERN_CHANGED        |      |                                            | pattern: a
            PATTERN_CHANGED        |      | pattern: a+                                | pattern: a
            RULE_CHANGED           |      |                                            | x-kubernetes-validations: [{ rule: a }]
            RULE_CHANGED           |      | x-kubernetes-validations: [{ rule: a }]    | x-kubernetes-validations: [{ rule: b }]
            RULE_CHANGED           |      | x-kubernetes-validations: [{ rule: a }]    | x-kubernetes-validations: [{ rule: a, optionalOldSelf: true }]
            UNKNOWN_FIELDS_DROPPED |      | x-kubernetes-preserve-unknown-fields: true |
            FREE_FIELD_CONSTRAINED | .a   | x-kubernetes-preserve-unknown-fields: true | x-kubernetes-preserve-unknown-fields: true, properties: { a: {} }
            MERGE_TYPE_CHANGED     |      |                                            | x-kubernetes-list-type: set
            MERGE_TYPE_CHANGED     |      | x-kubernetes-list-type: map                | x-kubernetes-list-type: atomic
            MERGE_TYPE_CHANGED     |      | x-kubernetes-list-map-keys: [a, b]         | x-kubernetes-list-map-keys: [a]
            MERGE_TYPE_CHANGED     |      |                                            | x-kubernetes-map-type: atomic
            DEFAULT_CHANGED        |      | default: 30                                | default: 60
            DEFAULT_CHANGED        |      | default: 30                                |
            DEFAULT_CHANGED        |      |                                            | default: 30
            KEYWORD_CHANGED        |      |                                            | multipleOf: 2
            KEYWORD_CHANGED        |      |                                            | oneOf: [{ required: [a] }]
            KEYWORD_CHANGED        | .*   | additionalProperties: true                 | additionalProperties: { type: string }
            """)
    void aBreakingSchemaChangeIsReportedWithItsField(Kind kind, String field, String released, String current) {
        assertThat(changes(released, current))
                .extracting(Change::kind, Change::path)
                .containsExactly(tuple(kind, "Thing.spec" + (field == null ? "" : field)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            description: Old.                                   | description: New.
            items: { description: Old. }                        | items: { description: New. }
            properties: { a: {} }                               | properties: { a: {}, b: { required: [c], default: {}, maxItems: 1 } }
            required: [a, b]                                    | required: [b]
            enum: [a, b]                                        | enum: [c, b, a]
            enum: [a], pattern: a, format: uri, maxLength: 1    |
            minimum: 1, maximum: 5                              | minimum: 0, maximum: 6
            maximum: 5                                          | maximum: 5.0, minLength: 0
            x-kubernetes-validations: [{ rule: a }, { rule: b }] | x-kubernetes-validations: [{ rule: b, message: New. }]
                                                                | x-kubernetes-preserve-unknown-fields: true, nullable: true
                                                                | x-kubernetes-list-type: atomic
            """)
    void aHarmlessSchemaChangeIsNotReported(String released, String current) {
        assertThat(changes(released, current)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IDENTITY_CHANGED           | /spec            | group: example.org
            IDENTITY_CHANGED           | /spec            | scope: Cluster
            IDENTITY_CHANGED           | /spec/names      | kind: Item
            IDENTITY_CHANGED           | /spec/names      | plural: items
            VERSION_NOT_SERVED         | /spec/versions/0 | served: false
            VERSION_NOT_SERVED         | /spec/versions/0 | name: v2
            STATUS_SUBRESOURCE_CHANGED | /spec/versions/0 | subresources: {}
            """)
    void aBreakingChangeOutsideTheSchemaIsReported(Kind kind, String pointer, String replacement) {
        JsonNode current = crd("");
        current.withObject(pointer).setAll((ObjectNode) Yaml.parse(replacement));

        assertThat(CrdCompatibility.breakingChanges(crd(""), current))
                .extracting(Change::kind)
                .containsExactly(kind);
    }

    @Test
    void aNewStorageVersionMustHoldEveryReleasedField() {
        JsonNode released = crd("properties: { a: {} }");
        JsonNode current = released.deepCopy();
        current.withObject("/spec/versions/0").put("storage", false);
        current.withObject("/spec")
                .withArrayProperty("versions")
                .add(crd("").withObject("/spec/versions/0").put("name", "v2"));

        assertThat(CrdCompatibility.breakingChanges(released, current))
                .extracting(Change::kind, Change::path)
                .containsExactly(tuple(Kind.FIELD_REMOVED, "Thing.spec.a"));
    }

    @Test
    void aChangedRuleIsReportedWithItsNewText() {
        assertThat(changes("", "x-kubernetes-validations: [{ rule: has(self.a), message: Set a. }]"))
                .containsExactly(new Change(Kind.RULE_CHANGED, "Thing.spec", "has(self.a)"));
    }

    @Test
    void aFieldRemovedFromARealCrdIsReported() {
        JsonNode released = ReleasedFixtures.crd("agentspawners.yaml");
        JsonNode current = released.deepCopy();
        current.withObject(
                        "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/issues/items/properties")
                .remove("handled");

        assertThat(CrdCompatibility.breakingChanges(released, current))
                .extracting(Change::kind, Change::path)
                .containsExactly(tuple(Kind.FIELD_REMOVED, "AgentSpawner.status.issues[].handled"));
    }
}
