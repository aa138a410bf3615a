package dev.postern.protocol.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a model costs, in US dollars for a million tokens.
 *
 * @param cacheRead null if it is the same as {@code input}
 * @param cacheWrite null if it is the same as {@code input}
 * @param longPrompt null if the length of the prompt makes no difference
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ModelPrice(
        double input,
        double output,
        @Nullable Double cacheRead,
        @Nullable Double cacheWrite,
        @Nullable LongPrompt longPrompt) {
    /** A call whose prompt has more than {@code tokens} costs so many times as much, for all of its tokens. */
    public record LongPrompt(long tokens, double inputFactor, double outputFactor) {}
}
