package dev.postern.crds;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the changes to a CRD that could reject an object of the released CRD, drop one of its fields, or change its
 * meaning. A change to a keyword that is not known to be harmless counts as such a change.
 */
final class CrdCompatibility {
    enum Kind {
        IDENTITY_CHANGED,
        VERSION_NOT_SERVED,
        STATUS_SUBRESOURCE_CHANGED,
        FIELD_REMOVED,
        TYPE_CHANGED,
        NEWLY_REQUIRED,
        ENUM_NARROWED,
        LIMIT_TIGHTENED,
        PATTERN_CHANGED,
        RULE_CHANGED,
        UNKNOWN_FIELDS_DROPPED,
        FREE_FIELD_CONSTRAINED,
        MERGE_TYPE_CHANGED,
        DEFAULT_CHANGED,
        KEYWORD_CHANGED
    }

    /**
     * @param path the kind and the field, such as {@code Agent.spec.branch}
     * @param detail what changed; for a CEL rule or a pattern, exactly its new text
     */
    record Change(Kind kind, String path, String detail) {}

    private static final String PRESERVE_UNKNOWN_FIELDS = "x-kubernetes-preserve-unknown-fields";

    private final List<Change> changes = new ArrayList<>();

    private CrdCompatibility() {}

    static List<Change> breakingChanges(JsonNode releasedCrd, JsonNode currentCrd) {
        CrdCompatibility comparison = new CrdCompatibility();
        comparison.compareCrds(releasedCrd.path("spec"), currentCrd.path("spec"));
        return List.copyOf(comparison.changes);
    }

    private void compareCrds(JsonNode released, JsonNode current) {
        String kind = released.at("/names/kind").asText();
        for (String pointer : List.of("/group", "/scope", "/names/kind", "/names/plural")) {
            reportIf(!released.at(pointer).equals(current.at(pointer)), Kind.IDENTITY_CHANGED, kind, pointer);
        }
        for (JsonNode version : released.path("versions")) {
            current.path("versions")
                    .valueStream()
                    .filter(candidate -> candidate.path("name").equals(version.path("name")))
                    .filter(candidate -> candidate.path("served").asBoolean())
                    .findFirst()
                    .ifPresentOrElse(
                            served -> compareVersions(kind, version, served),
                            () -> changes.add(new Change(
                                    Kind.VERSION_NOT_SERVED,
                                    kind,
                                    version.path("name").asText())));
        }
        // Without a conversion webhook, the API server prunes each object by the schema of the version that it stores.
        current.path("versions")
                .valueStream()
                .filter(version -> version.path("storage").asBoolean())
                .filter(version -> released.path("versions")
                        .valueStream()
                        .noneMatch(old -> old.path("name").equals(version.path("name"))))
                .forEach(storage -> released.path("versions").forEach(old -> compareVersions(kind, old, storage)));
    }

    private void compareVersions(String kind, JsonNode released, JsonNode current) {
        reportIf(
                !released.at("/subresources/status").equals(current.at("/subresources/status")),
                Kind.STATUS_SUBRESOURCE_CHANGED,
                kind,
                released.path("name").asText());
        compareSchemas(kind, released.at("/schema/openAPIV3Schema"), current.at("/schema/openAPIV3Schema"));
    }

    private void compareSchemas(String path, JsonNode released, JsonNode current) {
        if (current.isMissingNode()) {
            changes.add(new Change(Kind.FIELD_REMOVED, path, "it is no longer in the schema"));
            return;
        }
        Set<String> keywords = new TreeSet<>();
        Stream.of(released, current).forEach(schema -> schema.fieldNames().forEachRemaining(keywords::add));
        for (String keyword : keywords) {
            if (!released.path(keyword).equals(current.path(keyword))) {
                compareKeyword(path, keyword, released, current);
            }
        }
    }

    private void compareKeyword(String path, String keyword, JsonNode released, JsonNode current) {
        JsonNode before = released.path(keyword);
        JsonNode after = current.path(keyword);
        String detail = keyword + " was " + describe(before) + " and is now " + describe(after);
        switch (keyword) {
            case "description", "title", "example", "externalDocs" -> {}
            case "properties" -> compareProperties(path, released, current);
            case "items" -> compareSchemas(path + "[]", before, after);
            case "additionalProperties" -> compareMapValues(path + ".*", before, after, detail);
            case "type" -> changes.add(new Change(Kind.TYPE_CHANGED, path, detail));
            case "x-kubernetes-int-or-string", "nullable" ->
                reportIf(before.asBoolean(), Kind.TYPE_CHANGED, path, detail);
            case "format" -> reportIf(!after.isMissingNode(), Kind.TYPE_CHANGED, path, detail);
            case "required" ->
                onlyIn(after, before)
                        .forEach(name ->
                                changes.add(new Change(Kind.NEWLY_REQUIRED, path + "." + name.asText(), detail)));
            case "enum" ->
                reportIf(
                        !after.isMissingNode()
                                && (before.isMissingNode()
                                        || !onlyIn(before, after).isEmpty()),
                        Kind.ENUM_NARROWED,
                        path,
                        detail);
            case "minimum" ->
                reportIf(isRaised(before, after, Double.NEGATIVE_INFINITY), Kind.LIMIT_TIGHTENED, path, detail);
            case "minLength", "minItems", "minProperties" ->
                reportIf(isRaised(before, after, 0), Kind.LIMIT_TIGHTENED, path, detail);
            case "maximum", "maxLength", "maxItems", "maxProperties" ->
                reportIf(isRaised(after, before, Double.POSITIVE_INFINITY), Kind.LIMIT_TIGHTENED, path, detail);
            case "exclusiveMinimum", "exclusiveMaximum", "uniqueItems" ->
                reportIf(after.asBoolean(), Kind.LIMIT_TIGHTENED, path, detail);
            case "pattern" -> reportIf(!after.isMissingNode(), Kind.PATTERN_CHANGED, path, after.asText());
            case "x-kubernetes-validations" -> compareRules(path, before, after);
            case PRESERVE_UNKNOWN_FIELDS -> reportIf(before.asBoolean(), Kind.UNKNOWN_FIELDS_DROPPED, path, detail);
            case "x-kubernetes-list-type" ->
                reportIf(
                        !before.asText("atomic").equals(after.asText("atomic")), Kind.MERGE_TYPE_CHANGED, path, detail);
            case "x-kubernetes-list-map-keys", "x-kubernetes-map-type" ->
                changes.add(new Change(Kind.MERGE_TYPE_CHANGED, path, detail));
            case "default" -> changes.add(new Change(Kind.DEFAULT_CHANGED, path, detail));
            default -> changes.add(new Change(Kind.KEYWORD_CHANGED, path, detail));
        }
    }

    private void compareProperties(String path, JsonNode released, JsonNode current) {
        JsonNode before = released.path("properties");
        JsonNode after = current.path("properties");
        before.forEachEntry((name, schema) -> compareSchemas(path + "." + name, schema, after.path(name)));
        if (released.path(PRESERVE_UNKNOWN_FIELDS).asBoolean()) {
            after.forEachEntry((name, _) -> reportIf(
                    !before.has(name), Kind.FREE_FIELD_CONSTRAINED, path + "." + name, "it could have any value"));
        }
    }

    /** The keyword holds either a schema or a boolean. */
    private void compareMapValues(String path, JsonNode before, JsonNode after, String detail) {
        if (before.isObject() && !after.isBoolean()) {
            compareSchemas(path, before, after);
        } else {
            changes.add(new Change(Kind.KEYWORD_CHANGED, path, detail));
        }
    }

    private void compareRules(String path, JsonNode before, JsonNode after) {
        Set<String> released = Set.copyOf(expressions(before));
        expressions(after).forEach(rule -> reportIf(!released.contains(rule), Kind.RULE_CHANGED, path, rule));
    }

    /** A rule's message does not decide what it rejects, but {@code optionalOldSelf} makes it apply to new objects. */
    private static List<String> expressions(JsonNode rules) {
        return rules.valueStream()
                .map(rule -> rule.path("rule").asText()
                        + (rule.path("optionalOldSelf").asBoolean() ? " (optionalOldSelf)" : ""))
                .toList();
    }

    private static boolean isRaised(JsonNode from, JsonNode to, double whenAbsent) {
        return to.asDouble(whenAbsent) > from.asDouble(whenAbsent);
    }

    private static List<JsonNode> onlyIn(JsonNode list, JsonNode other) {
        return list.valueStream()
                .filter(value -> other.valueStream().noneMatch(value::equals))
                .toList();
    }

    private static String describe(JsonNode value) {
        return value.isMissingNode() ? "absent" : value.toString();
    }

    private void reportIf(boolean breaks, Kind kind, String path, String detail) {
        if (breaks) {
            changes.add(new Change(kind, path, detail));
        }
    }
}
