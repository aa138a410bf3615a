package dev.postern.planner.field;

import com.google.re2j.Pattern;
import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.text.Globs;
import dev.postern.protocol.model.ModelApi;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code allowedModels}.
 *
 * @param example a model of the provider that the text before the first wildcard names, or null if it names none
 */
public record ModelGlob(Pattern pattern, @Nullable ModelChoice example) {
    public static ModelGlob of(String glob) {
        return new ModelGlob(
                Globs.compile(glob),
                AgentClis.selectForGlob(glob)
                        .filter(choice -> choice.has(Capability.MODEL_CALLS))
                        .orElse(null));
    }

    /** Text anywhere in an id can select the CLI, so {@code claude-*} must not allow {@code claude-x/y-opencode}. */
    public boolean allows(String id, ModelChoice choice) {
        return pattern.matches(id)
                && (example == null || (choice.usesSameCliAs(example) && choice.api() == example.api()));
    }

    /** The APIs that a model which matches it can use. */
    public Stream<ModelApi> apis() {
        return example == null ? Stream.of(ModelApi.values()) : Stream.ofNullable(example.api());
    }
}
