package dev.postern.protocol.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the gateway calls the model.
 *
 * @param values those variables of the recipe's {@code env} that are meant for the gateway
 * @param mapped the same for the recipe's {@code secrets}: by variable, the key of {@code agent-secrets}
 * @param defaultKeys keys of {@code agent-secrets} that are tried without a mapping, if no variable holds a model key
 * @param web what the provider may do on the web for the agent
 * @param prices those of the API's provider, by model id
 * @param overloadSeconds for how long the gateway repeats a call that the provider is too busy for; 0 if the CLI does
 */
public record ModelPlan(
        ModelApi api,
        Map<String, String> values,
        Map<String, String> mapped,
        List<String> defaultKeys,
        WebAccess web,
        Limits limits,
        Map<String, ModelPrice> prices,
        long overloadSeconds) {
    /**
     * Each limit is null if there is none.
     *
     * @param costIsDefault whether {@code maxCostUsd} comes from the chart, and not from the recipe
     * @param maxTurns null also if the CLI enforces it
     */
    public record Limits(
            @Nullable Long maxTokens,
            @Nullable Double maxCostUsd,
            boolean costIsDefault,
            @Nullable Integer maxTurns) {
        public static final Limits NONE = new Limits(null, null, false, null);
    }

    public enum WebAccess {
        NONE,
        SEARCH,
        /** It may also fetch any URL and call any MCP server, and so could carry data out of a closed network. */
        ALL
    }
}
