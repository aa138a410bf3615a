package dev.postern.cli.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonNodePath;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.postern.crds.Api;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Validates a document against the schema of its kind, and describes the problems. */
final class SchemaValidator {
    private static final SchemaValidatorsConfig CONFIG = SchemaValidatorsConfig.builder()
            .pathType(PathType.JSON_PATH)
            .locale(Locale.ENGLISH)
            .build();

    private static final Map<ResourceKind, JsonSchema> COMPILED = new ConcurrentHashMap<>();

    private SchemaValidator() {}

    /** @param validPart the document without the values that break the schema */
    record Result(List<LintProblem> problems, JsonNode validPart) {}

    static Result validate(Document document, ResourceKind kind) {
        Set<ValidationMessage> messages =
                COMPILED.computeIfAbsent(kind, SchemaValidator::compile).validate(document.value());
        ObjectNode validPart = document.value().deepCopy();
        messages.forEach(message -> removeValue(validPart, message));
        validPart.put("apiVersion", Api.GROUP + "/" + Api.VERSION);
        return new Result(
                messages.stream()
                        // An Agent that has neither name nor generateName gets a message for each, and one is enough.
                        .filter(message -> !isMissing("metadata.generateName", message))
                        .map(message -> document.problem(fieldOf(message), describe(message, kind)))
                        .toList(),
                validPart);
    }

    private static JsonSchema compile(ResourceKind kind) {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(Schemas.of(kind), CONFIG);
    }

    /** For an entry of a list, it removes the whole list, so that no index changes. */
    private static void removeValue(JsonNode root, ValidationMessage message) {
        JsonNodePath path = message.getProperty() == null
                ? message.getInstanceLocation()
                : message.getInstanceLocation().append(message.getProperty());
        int names = path.getNameCount();
        while (names > 0 && path.getElement(names - 1) instanceof Integer) {
            names--;
        }
        JsonNode parent = root;
        for (int level = 0; level < names - 1; level++) {
            parent = path.getElement(level) instanceof Integer index
                    ? parent.path(index)
                    : parent.path(path.getName(level));
        }
        if (names > 0 && parent instanceof ObjectNode object) {
            object.remove(path.getName(names - 1));
        }
    }

    private static boolean isMissing(String field, ValidationMessage message) {
        return message.getType().equals("required") && fieldOf(message).equals(field);
    }

    private static String fieldOf(ValidationMessage message) {
        String property = message.getProperty();
        return (message.getInstanceLocation() + (property == null ? "" : "." + property)).replaceFirst("^\\$\\.?", "");
    }

    private static String describe(ValidationMessage message, ResourceKind kind) {
        return switch (message.getType()) {
            case "required" ->
                kind == ResourceKind.AGENT && isMissing("metadata.name", message)
                        ? "is required unless generateName is set"
                        : "is required";
            case "pattern" ->
                message.getSchemaNode().asText().equals(Api.OBJECT_NAME)
                        ? "must be an object name: at most 253 lowercase letters, digits, hyphens and dots, with a letter or digit at each end"
                        : message.getError();
            case "additionalProperties" ->
                "there is no such field"
                        + similarField(message, Schemas.of(kind))
                                .map(name -> "; did you mean " + name + "?")
                                .orElse("");
            case "type" ->
                message.getError()
                        + (message.getError().contains("string expected") && !isMap(message.getInstanceNode())
                                ? "; put the value in quotes"
                                : "");
            default -> message.getError();
        };
    }

    private static Optional<String> similarField(ValidationMessage message, JsonNode schema) {
        String unknown = requireNonNull(message.getProperty());
        return schema.at(message.getSchemaLocation().getFragment().getParent() + "/properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> countDifferentLetters(name, unknown) <= Math.max(2, unknown.length() / 4))
                .min(Comparator.comparingInt(name -> countDifferentLetters(name, unknown)));
    }

    /** Ignores order, case and punctuation, so that swapped letters and camelCase for snake_case count as no difference. */
    private static int countDifferentLetters(String one, String other) {
        Map<Integer, Integer> surplus = new HashMap<>();
        letters(one).forEach(letter -> surplus.merge(letter, 1, Integer::sum));
        letters(other).forEach(letter -> surplus.merge(letter, -1, Integer::sum));
        return surplus.values().stream().mapToInt(Math::abs).sum();
    }

    private static IntStream letters(String text) {
        return text.toLowerCase(Locale.ROOT).chars().filter(Character::isLetter);
    }

    /** YAML reads a {placeholder} without quotes as a map too, but as one without values. */
    private static boolean isMap(JsonNode value) {
        return value.isObject() && value.valueStream().anyMatch(member -> !member.isNull());
    }
}
