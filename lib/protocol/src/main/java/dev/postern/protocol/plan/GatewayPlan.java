package dev.postern.protocol.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.net.NetworkSettings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway does.
 *
 * @param values the recipe's {@code env}, as far as it is the gateway's
 * @param mapped the same for the recipe's {@code secrets}: by variable, the key of {@code agent-secrets}
 * @param sharedKeys keys of {@code agent-secrets} that serve unmapped, if nothing else gives a login
 * @param web whether the provider may reach the web for the agent
 * @param maxTurns for a CLI that has no such limit of its own
 */
public record GatewayPlan(
        ModelApi api,
        Map<String, String> values,
        Map<String, String> mapped,
        List<String> sharedKeys,
        boolean web,
        @Nullable Long maxTokens,
        @Nullable Integer maxTurns,
        int linePort) {

    /** What the supervisor says on the line: Hello and later Goodbye, or only Bypass. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Hello.class), @JsonSubTypes.Type(Bypass.class), @JsonSubTypes.Type(Goodbye.class)
    })
    public sealed interface Notice {}

    /**
     * The agent is about to start.
     *
     * @param variables the gateway's that were set in the agent's container, as by its image or by {@code envFrom}
     * @param models an expression for the run's model and the CLI's helper models
     * @param network the way that the CLI itself would have taken: the chart's, unless the Station or the recipe names another
     */
    public record Hello(Map<String, String> variables, String models, NetworkSettings network) implements Notice {}

    /** A provider switch takes the CLI round the gateway, which has nothing to do. */
    public record Bypass() implements Notice {}

    /** The agent is gone. */
    public record Goodbye(@Nullable Double costUsd) implements Notice {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Ready.class), @JsonSubTypes.Type(Stop.class), @JsonSubTypes.Type(Done.class)})
    public sealed interface Answer {}

    /** @param login the variable that the key came in, since a CLI speaks differently with a subscription */
    public record Ready(URI url, String login) implements Answer {}

    /** May come at any time, and fails the run. */
    public record Stop(String reason) implements Answer {}

    /** Every call is counted, and nothing speaks against the run. */
    public record Done() implements Answer {}
}
