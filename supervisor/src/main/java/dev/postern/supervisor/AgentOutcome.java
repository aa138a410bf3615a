package dev.postern.supervisor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.ModelCli;
import org.jspecify.annotations.Nullable;

/**
 * How the agent ended.
 *
 * @param failure null exactly when the exit code is 0
 * @param summary the agent's closing words, if its CLI has such a thing
 * @param result what the CLI gave as its structured result; the missing node if nothing
 */
public record AgentOutcome(int exitCode, @Nullable String failure, String summary, JsonNode result) {
    /** The exit code at the deadline. */
    public static final int OVERDUE = 124;

    private static final String FENCE = "```";

    public static AgentOutcome succeeded(String summary) {
        return new AgentOutcome(0, null, summary, MissingNode.getInstance());
    }

    public static AgentOutcome failed(int exitCode, String reason) {
        return new AgentOutcome(exitCode == 0 ? 1 : exitCode, reason, "", MissingNode.getInstance());
    }

    static AgentOutcome withoutResult(ModelCli.Kind cli, int exitCode) {
        return failed(exitCode, cli.title() + " exited with code " + exitCode + " and no result");
    }

    public AgentOutcome withResult(JsonNode value) {
        return new AgentOutcome(exitCode, failure, summary, value);
    }

    /** Models put JSON into a code block even when they are told not to. */
    public JsonNode resultOrSummary() {
        String text = summary.strip();
        int opening = text.indexOf('\n', text.indexOf(FENCE));
        boolean fenced = text.endsWith(FENCE) && opening > 0;
        return result.isMissingNode()
                ? Json.parseTree(fenced ? text.substring(opening, text.length() - FENCE.length()) : text)
                : result;
    }
}
