package dev.postern.protocol.archive;

import org.jspecify.annotations.Nullable;

/**
 * Selects runs. A field that is null selects all.
 *
 * @param text words that must all be in the name, the task, the repository, the recipe, the branch or the reason
 * @param since the earliest time of creation
 * @param until the first time of creation that is too late
 */
public record RunFilter(
        @Nullable String repo,
        @Nullable String recipe,
        @Nullable String campaign,
        RunSummary.@Nullable Outcome outcome,
        @Nullable String since,
        @Nullable String until,
        @Nullable String text) {
    public static final RunFilter ALL = new RunFilter(null, null, null, null, null, null, null);
}
