package dev.postern.planner.resolve;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.ModelApi;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code allowedModels}.
 *
 * @param example null unless the text before the first wildcard names a provider. Then this is a model of it.
 */
record ModelGlob(Pattern pattern, @Nullable ModelChoice example) {
    private static final Pattern NAMES_A_PROVIDER =
            Pattern.compile("(?i)[^*?]*|opencode/[^/*?]+/.*|(opencode/)?(claude|gemini|codex|gpt|o[134]).*");

    static ModelGlob of(String glob) throws Refusal {
        ModelChoice.checkId("allowedModels", glob);
        String expression = Stream.of(glob.replaceAll("\\*+", "*").split(""))
                .map(character -> switch (character) {
                    case "*" -> ".*";
                    case "?" -> ".";
                    default -> Pattern.quote(character);
                })
                .collect(joining());
        return new ModelGlob(
                Pattern.compile(expression, Pattern.CASE_INSENSITIVE),
                NAMES_A_PROVIDER.matches(glob) ? ModelChoice.of(glob).orElse(null) : null);
    }

    /** A word anywhere in an id can pick the CLI, and {@code claude-*} must not let {@code claude-x/y-opencode} in. */
    boolean allows(String id, @Nullable ModelChoice choice) {
        return pattern.matches(id)
                && (example == null
                        || (choice != null && choice.kind() == example.kind() && choice.api() == example.api()));
    }

    /** The APIs to which it can lead. */
    Stream<ModelApi> apis() {
        return example == null ? Stream.of(ModelApi.values()) : Stream.ofNullable(example.api());
    }
}
