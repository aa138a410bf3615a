package dev.postern.crds;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The field reference of the manual. */
final class Reference {
    private static final Set<String> KUBERNETES_OWN = Set.of("template", "conditions");

    private Reference() {}

    /** @param crds in the order in which they are shown */
    static String page(List<JsonNode> crds) {
        StringBuilder page = new StringBuilder("""
                # Field reference

                This page lists every field of the four custom resources. Their `apiVersion` is `%s/%s`, and all of them are namespaced.
                `kubectl explain` shows the same descriptions. The page is generated from the CRDs by `make golden`.
                """.formatted(Api.GROUP, Api.VERSION));
        for (JsonNode crd : crds) {
            JsonNode schema = crd.at("/spec/versions/0/schema/openAPIV3Schema");
            page.append("\n## %s\n\n%s Short names: %s.\n\n| Field | Type | Meaning |\n|---|---|---|\n"
                    .formatted(
                            crd.at("/spec/names/kind").asText(),
                            schema.path("description").asText(),
                            values(crd.at("/spec/names/shortNames"))));
            Stream.of("spec", "status").forEach(part -> rows(page, part, schema.at("/properties/" + part)));
        }
        return page.toString();
    }

    private static void rows(StringBuilder page, String path, JsonNode parent) {
        parent.path("properties").forEachEntry((name, field) -> {
            boolean required = parent.path("required")
                    .valueStream()
                    .anyMatch(entry -> entry.asText().equals(name));
            page.append("| `%s.%s` | %s | %s |\n"
                    .formatted(
                            path,
                            name,
                            type(field)
                                    + (required ? ", required" : "")
                                    + (field.has("default")
                                            ? ", default "
                                                    + field.path("default").asText()
                                            : ""),
                            field.path("description").asText().replaceAll("[<*|]", "\\\\$0")));
            if (!KUBERNETES_OWN.contains(name)) {
                rows(
                        page,
                        path + "." + name + (field.has("items") ? "[]" : ""),
                        field.has("items") ? field.path("items") : field);
            }
        });
    }

    private static String type(JsonNode field) {
        if (field.has("items")) {
            return "list of " + type(field.path("items"));
        }
        return field.has("enum")
                ? values(field.path("enum"))
                : field.has("additionalProperties") ? "map" : field.path("type").asText("any");
    }

    private static String values(JsonNode list) {
        return list.valueStream().map(value -> "`" + value.asText() + "`").collect(joining(", "));
    }
}
