package dev.postern.gateway.budget;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.model.ModelPrice;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns token counts into a cost, with the prices of one provider. */
public final class PriceList {
    private static final double TOKENS_PER_PRICE = 1e6;

    /** Anthropic, the only provider that reports either, charges these for every model. */
    private static final double LONG_CACHE_WRITE_FACTOR = 2;

    private static final double USD_PER_SEARCH = 0.01;

    private static final int MAX_ID_CHARS = 100;

    private final Map<String, ModelPrice> byId;
    private final ModelPrice highest;

    public PriceList(Map<String, ModelPrice> prices) {
        byId = prices;
        // A model without a price for cache reads has no cache, so its price for input says nothing about them.
        highest = new ModelPrice(
                requireNonNullElse(highest(ModelPrice::input), 0.0),
                requireNonNullElse(highest(ModelPrice::output), 0.0),
                highest(ModelPrice::cacheRead),
                highest(PriceList::cacheWrite),
                null);
    }

    private @Nullable Double highest(Function<ModelPrice, @Nullable Double> rate) {
        return byId.values().stream()
                .map(rate)
                .filter(Objects::nonNull)
                .max(Double::compare)
                .orElse(null);
    }

    /**
     * @param models the names of the model, of which the first that has a price counts
     * @param factor what the provider charges on top, such as 2 for a fast mode
     */
    public Event.Usage usage(List<String> models, TokenCounts counts, double factor) {
        Optional<ModelPrice> price = models.stream()
                .flatMap(model -> ModelPrice.find(byId, model).stream())
                .findFirst();
        long written = counts.cacheWrite() + counts.longCacheWrite();
        return new Event.Usage(
                counts.input() + written,
                counts.output(),
                counts.cacheRead(),
                0,
                written,
                cost(price.orElse(highest), counts, factor),
                price.isPresent() || counts.total() == 0
                        ? List.of()
                        : List.of(Text.truncate(Text.singleLine(models.getFirst()), MAX_ID_CHARS)));
    }

    private static double cost(ModelPrice price, TokenCounts counts, double factor) {
        double prompt = counts.input() * price.input()
                + counts.cacheRead() * cacheRead(price)
                + counts.cacheWrite() * cacheWrite(price)
                + counts.longCacheWrite() * price.input() * LONG_CACHE_WRITE_FACTOR;
        double output = counts.output() * price.output();
        ModelPrice.LongPrompt tier = price.longPrompt();
        double tokens = tier != null && counts.prompt() > tier.tokens()
                ? prompt * tier.inputFactor() + output * tier.outputFactor()
                : prompt + output;
        return tokens * factor / TOKENS_PER_PRICE + (price.input() > 0 ? counts.searches() * USD_PER_SEARCH : 0);
    }

    private static double cacheRead(ModelPrice price) {
        return requireNonNullElse(price.cacheRead(), price.input());
    }

    private static double cacheWrite(ModelPrice price) {
        return requireNonNullElse(price.cacheWrite(), price.input());
    }
}
