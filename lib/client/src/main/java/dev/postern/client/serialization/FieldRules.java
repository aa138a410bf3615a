package dev.postern.client.serialization;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.crds.Api;
import dev.postern.crds.RepoSelection;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules, besides its type, that a value must meet before other code can rely on it. Each rule selects fields by the end of their path. */
final class FieldRules {
    /** Limits the entries of a list, or the characters of a string. */
    record Limit(int amount, String unit) {
        boolean isExceededBy(JsonNode value) {
            return (value.isArray() ? value.size() : value.asText().length()) > amount;
        }
    }

    private record PathSuffixes(List<List<String>> suffixes) {
        static PathSuffixes of(String... paths) {
            return new PathSuffixes(
                    Stream.of(paths).map(path -> List.of(path.split("\\."))).toList());
        }

        /** This is a loop because it runs about ten times for each value that the operator reads. */
        boolean matches(FieldPath path) {
            for (List<String> suffix : suffixes) {
                if (path.endsWith(suffix)) {
                    return true;
                }
            }
            return false;
        }
    }

    private record Format(PathSuffixes paths, Predicate<String> test, String expected) {}

    private record Required(PathSuffixes paths, List<String> fields) {}

    private static final PathSuffixes SCHEMA = PathSuffixes.of("spec.output.schema");
    private static final PathSuffixes TEMPLATE = PathSuffixes.of("spec.template");
    private static final PathSuffixes STATUS_ISSUES = PathSuffixes.of("status.issues", "status.repos");

    private static final Limit LIST = new Limit(1000, "entries");
    private static final Limit REPO_LIST = new Limit(RepoSelection.MAX_REPOS, "entries");
    private static final PathSuffixes REPO_LISTS = PathSuffixes.of("repos.names");
    private static final Limit SHORT_LIST = new Limit(100, "entries");
    private static final PathSuffixes SHORT_LISTS = PathSuffixes.of("resources.mcp_servers");

    private static final Limit PATH = new Limit(4096, "characters");
    private static final PathSuffixes PATHS =
            PathSuffixes.of("repos.[].path", "repos.[].name", "sinks.[].path", "volumeMounts.[].mountPath");

    /** The exponent is limited because comparing two quantities expands them to that many digits, here and in the API server. */
    private static final Pattern QUANTITY =
            Pattern.compile("(?=.{1,64}\\z)[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

    private static final List<Format> FORMATS = List.of(
            new Format(
                    PathSuffixes.of(
                            "resources.limits.*",
                            "resources.requests.*",
                            "spec.overhead.*",
                            "emptyDir.sizeLimit",
                            "resourceFieldRef.divisor"),
                    QUANTITY.asMatchPredicate(),
                    "a quantity such as 500m or 2Gi, of at most 64 characters and with an exponent below 100"),
            new Format(
                    PathSuffixes.of(
                            "status.startedAt",
                            "status.completedAt",
                            "status.lastScheduleTime",
                            "issues.[].labelledAt",
                            "commands.since",
                            "enabledAt.commands",
                            "enabledAt.comments",
                            "conditions.[].lastTransitionTime"),
                    FieldRules::isTime,
                    "a time such as 2026-01-31T12:00:00Z"),
            new Format(
                    PathSuffixes.of("status.jobName", "status.podName", "issues.[].firstAgent"),
                    Pattern.compile(Api.OBJECT_NAME).asMatchPredicate(),
                    "the name of an object"),
            new Format(PathSuffixes.of("repository.apiUrl"), FieldRules::isUrl, "an http or https URL"),
            new Format(
                    PathSuffixes.of("repository.name"),
                    name -> RepoName.parse(name).isPresent(),
                    "owner/name"));

    /** These are fields of Kubernetes's own types, which the CRDs do not mark as required. */
    private static final List<Required> REQUIRED = List.of(
            new Required(PathSuffixes.of("conditions.[]"), List.of("type", "status", "reason", "lastTransitionTime")),
            new Required(
                    PathSuffixes.of(
                            "containers.[].env.[]", "initContainers.[].env.[]", "volumes.[]", "schedulingGates.[]"),
                    List.of("name")),
            new Required(PathSuffixes.of("volumeMounts.[]"), List.of("name", "mountPath")),
            new Required(PathSuffixes.of("secret.items.[]"), List.of("key")));

    private FieldRules() {}

    /** Returns whether the path is inside a user's JSON Schema, which is validated separately. */
    static boolean isFreeForm(FieldPath path) {
        return isInside(SCHEMA, path);
    }

    static Optional<Limit> limitOf(FieldPath path, JsonNode value) {
        if (!value.isArray()) {
            return Optional.of(PATH).filter(_ -> PATHS.matches(path));
        }
        if (STATUS_ISSUES.matches(path) || isInside(STATUS_ISSUES, path)) {
            return Optional.empty();
        }
        if (REPO_LISTS.matches(path)) {
            return Optional.of(REPO_LIST);
        }
        return Optional.of(SHORT_LISTS.matches(path) ? SHORT_LIST : LIST);
    }

    static Optional<String> problemOf(FieldPath path, JsonNode value) {
        if (value.isNull()) {
            return Optional.of("must not be null").filter(_ -> path.index() >= 0);
        }
        if (value.isContainerNode()) {
            return REQUIRED.stream()
                    .filter(rule -> rule.paths().matches(path))
                    .flatMap(rule -> rule.fields().stream())
                    .filter(field -> !value.has(field))
                    .findFirst()
                    .map(field -> "needs the field " + field);
        }
        if (value.asText().indexOf('\0') >= 0 && isInside(TEMPLATE, path)) {
            return Optional.of("must not contain a NUL character");
        }
        return FORMATS.stream()
                .filter(format -> format.paths().matches(path) && !format.test().test(value.asText()))
                .findFirst()
                .map(format -> "must be " + format.expected());
    }

    private static boolean isInside(PathSuffixes paths, FieldPath path) {
        FieldPath parent = path.parent();
        return parent != null && (paths.matches(parent) || isInside(paths, parent));
    }

    /** Accepts only a year of four digits, so that adding a duration cannot overflow. */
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
