package dev.postern.gateway.budget;

/**
 * The tokens of one call to one model, in parts that do not overlap.
 *
 * @param longCacheWrite the tokens that were cached for an hour
 * @param searches the web searches that the provider made
 */
public record TokenCounts(
        long input, long output, long cacheRead, long cacheWrite, long longCacheWrite, long searches) {
    public static TokenCounts of(long input, long output) {
        return new TokenCounts(input, output, 0, 0, 0, 0);
    }

    long prompt() {
        return input + cacheRead + cacheWrite + longCacheWrite;
    }

    public long total() {
        return prompt() + output;
    }
}
