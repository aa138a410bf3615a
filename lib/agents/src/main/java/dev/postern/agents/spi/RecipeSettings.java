package dev.postern.agents.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a recipe asks of its CLI.
 *
 * @param languages the languages of the pull request's summary
 */
public record RecipeSettings(
        String model,
        List<String> command,
        ToolLists tools,
        @Nullable Integer maxTurns,
        boolean hasBudget,
        List<String> languages) {}
