package dev.postern.client.serialization;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.crds.Api;
import dev.postern.protocol.plan.RepoName;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What later code takes for granted about a value, beyond its type. A place is named by the last steps of its path. */
final class FieldRules {
    /** For a list its entries, and for a text its characters. */
    record Limit(int amount, String unit) {
        boolean isExceededBy(JsonNode value) {
            return (value.isArray() ? value.size() : value.asText().length()) > amount;
        }
    }

    private record Places(List<List<String>> paths) {
        static Places of(String... paths) {
            return new Places(
                    Stream.of(paths).map(path -> List.of(path.split("\\."))).toList());
        }

        boolean contain(FieldPath path) {
            return paths.stream().anyMatch(path::endsWith);
        }
    }

    private record Format(Places places, Predicate<String> test, String expected) {}

    private record Required(Places places, List<String> fields) {}

    private static final Places SCHEMA = Places.of("spec.output.schema");
    private static final Places TEMPLATE = Places.of("spec.template");
    private static final Places STATUS_ISSUES = Places.of("status.issues");

    private static final Limit LIST = new Limit(1000, "entries");
    private static final Limit SHORT_LIST = new Limit(100, "entries");
    private static final Places SHORT_LISTS = Places.of("resources.mcp_servers");

    private static final Limit PATH = new Limit(4096, "characters");
    private static final Places PATHS =
            Places.of("repos.[].path", "repos.[].name", "sinks.[].path", "volumeMounts.[].mountPath");

    /** Comparing two quantities takes as many digits as the exponent says, here and in the API server. */
    private static final Pattern QUANTITY =
            Pattern.compile("(?=.{1,64}\\z)[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

    private static final List<Format> FORMATS = List.of(
            new Format(
                    Places.of(
                            "resources.limits.*",
                            "resources.requests.*",
                            "spec.overhead.*",
                            "emptyDir.sizeLimit",
                            "resourceFieldRef.divisor"),
                    QUANTITY.asMatchPredicate(),
                    "a quantity such as 500m or 2Gi, of at most 64 characters and with an exponent below 100"),
            new Format(
                    Places.of(
                            "status.startedAt",
                            "status.completedAt",
                            "status.lastScheduleTime",
                            "issues.[].labelledAt",
                            "conditions.[].lastTransitionTime"),
                    FieldRules::isTime,
                    "a time such as 2026-01-31T12:00:00Z"),
            new Format(
                    Places.of("status.jobName", "status.podName", "issues.[].firstAgent"),
                    Pattern.compile(Api.OBJECT_NAME).asMatchPredicate(),
                    "the name of an object"),
            new Format(Places.of("repository.apiUrl"), FieldRules::isUrl, "an http or https URL"),
            new Format(
                    Places.of("repository.name"), name -> RepoName.parse(name).isPresent(), "owner/name"));

    /** In Kubernetes's own types, for which the CRDs require nothing. */
    private static final List<Required> REQUIRED = List.of(
            new Required(Places.of("conditions.[]"), List.of("type", "status", "reason", "lastTransitionTime")),
            new Required(
                    Places.of("containers.[].env.[]", "initContainers.[].env.[]", "volumes.[]", "schedulingGates.[]"),
                    List.of("name")),
            new Required(Places.of("volumeMounts.[]"), List.of("name", "mountPath")),
            new Required(Places.of("secret.items.[]"), List.of("key")));

    private FieldRules() {}

    /** Whether the place is inside a JSON Schema, which has no fields of ours and has checks of its own. */
    static boolean isFreeForm(FieldPath path) {
        return isInside(SCHEMA, path);
    }

    static Optional<Limit> limitOf(FieldPath path, JsonNode value) {
        if (!value.isArray()) {
            return Optional.of(PATH).filter(_ -> PATHS.contain(path));
        }
        if (STATUS_ISSUES.contain(path) || isInside(STATUS_ISSUES, path)) {
            return Optional.empty();
        }
        return Optional.of(SHORT_LISTS.contain(path) ? SHORT_LIST : LIST);
    }

    static Optional<String> problemOf(FieldPath path, JsonNode value) {
        if (value.isNull()) {
            return Optional.of("must not be null").filter(_ -> path.index() >= 0);
        }
        if (value.isContainerNode()) {
            return REQUIRED.stream()
                    .filter(rule -> rule.places().contain(path))
                    .flatMap(rule -> rule.fields().stream())
                    .filter(field -> !value.has(field))
                    .findFirst()
                    .map(field -> "needs the field " + field);
        }
        if (value.asText().indexOf('\0') >= 0 && isInside(TEMPLATE, path)) {
            return Optional.of("holds a NUL character, which a pod cannot");
        }
        return FORMATS.stream()
                .filter(format ->
                        format.places().contain(path) && !format.test().test(value.asText()))
                .findFirst()
                .map(format -> "must be " + format.expected());
    }

    private static boolean isInside(Places places, FieldPath path) {
        FieldPath parent = path.parent();
        return parent != null && (places.contain(parent) || isInside(places, parent));
    }

    /** With a year of four digits, to which any of our durations can be added. */
    private static boolean isTime(String text) {
        try {
            Instant.parse(text);
            return Character.isDigit(text.charAt(0));
        } catch (DateTimeParseException _) {
            return false;
        }
    }

    private static boolean isUrl(String text) {
        try {
            Urls.base("it", text);
            return true;
        } catch (RunFailure _) {
            return false;
        }
    }
}
