package dev.postern.gateway.budget;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.model.ModelPrice;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        byId = prices.entrySet().stream()
                .collect(Collectors.toMap(price -> normalize(price.getKey()), Map.Entry::getValue, (_, last) -> last));
        highest = new ModelPrice(
                highest(ModelPrice::input),
                highest(ModelPrice::output),
                highest(PriceList::cacheRead),
                highest(PriceList::cacheWrite),
                null);
    }

    private double highest(ToDoubleFunction<ModelPrice> rate) {
        return byId.values().stream().mapToDouble(rate).max().orElse(0);
    }

    /**
     * @param models the names of the model, of which the first that has a price counts
     * @param factor what the provider charges on top, such as 2 for a fast mode
     */
    public Event.Usage usage(List<String> models, TokenCounts counts, double factor) {
        Optional<ModelPrice> price =
                models.stream().flatMap(model -> find(model).stream()).findFirst();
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

    /** A router puts its own prefix before an id, and a provider may add a date. Nothing else is guessed. */
    private Optional<ModelPrice> find(String model) {
        String id = normalize(model);
        String bare = id.substring(id.lastIndexOf('/') + 1);
        return Stream.of(id, bare, bare.replaceFirst("-(\\d{8}|\\d{4}-\\d\\d-\\d\\d|customtools)$", ""))
                .flatMap(name -> Stream.ofNullable(byId.get(name)))
                .findFirst();
    }

    /** Routers write {@code 4.6} where Anthropic writes {@code 4-6}. */
    private static String normalize(String id) {
        return id.toLowerCase(Locale.ROOT).replace('.', '-');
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
