package dev.postern.protocol.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway does.
 *
 * @param values those variables of the recipe's {@code env} that are meant for the gateway
 * @param mapped the same for the recipe's {@code secrets}: by variable, the key of {@code agent-secrets}
 * @param defaultKeys keys of {@code agent-secrets} that are tried without a mapping, if no variable holds a model key
 * @param allowsWeb whether the provider may access the web on the agent's behalf
 * @param maxTurns null unless the gateway enforces this limit for the CLI
 */
public record GatewayPlan(
        ModelApi api,
        Map<String, String> values,
        Map<String, String> mapped,
        List<String> defaultKeys,
        boolean allowsWeb,
        @Nullable Long maxTokens,
        @Nullable Integer maxTurns,
        int controlPort) {}
