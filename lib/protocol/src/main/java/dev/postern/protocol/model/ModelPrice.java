package dev.postern.protocol.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

    /** A router puts its own prefix before an id, and a provider may add a date. Nothing else is guessed. */
    public static Optional<ModelPrice> find(Map<String, ModelPrice> prices, String model) {
        String id = normalize(model);
        String bare = id.substring(id.lastIndexOf('/') + 1);
        return Stream.of(id, bare, bare.replaceFirst("-(\\d{8}|\\d{4}-\\d\\d-\\d\\d|customtools)$", ""))
                .flatMap(name -> prices.entrySet().stream()
                        .filter(price -> normalize(price.getKey()).equals(name)))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Routers write {@code 4.6} where Anthropic writes {@code 4-6}. */
    private static String normalize(String id) {
        return id.toLowerCase(Locale.ROOT).replace('.', '-');
    }
}
