package dev.postern.agents.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.text.Json;
import org.jspecify.annotations.Nullable;

/**
 * How the agent ended.
 *
 * @param failure null exactly when the exit code is 0
 * @param summary the agent's last message, if its CLI reports one
 * @param result the CLI's structured result, or the missing node
 */
public record AgentOutcome(int exitCode, @Nullable String failure, String summary, JsonNode result) {
    public static final int DEADLINE_EXIT_CODE = 124;

    private static final String CODE_FENCE = "```";

    public static AgentOutcome succeeded(String summary) {
        return new AgentOutcome(0, null, summary, MissingNode.getInstance());
    }

    public static AgentOutcome failed(String reason) {
        return failed(1, reason);
    }

    public static AgentOutcome failed(int exitCode, String reason) {
        return new AgentOutcome(exitCode == 0 ? 1 : exitCode, reason, "", MissingNode.getInstance());
    }

    public static AgentOutcome withoutResult(AgentCli cli, int exitCode) {
        return failed(exitCode, cli.title() + " exited with code " + exitCode + " and no result");
    }

    public AgentOutcome withResult(JsonNode value) {
        return new AgentOutcome(exitCode, failure, summary, value);
    }

    /** Falls back on the summary as JSON. Models put JSON into a code block even when they are told not to. */
    public JsonNode resultOrSummary() {
        String text = summary.strip();
        int opening = text.indexOf('\n', text.indexOf(CODE_FENCE));
        boolean inCodeBlock = text.endsWith(CODE_FENCE) && opening > 0;
        return result.isMissingNode()
                ? Json.parseTree(inCodeBlock ? text.substring(opening, text.length() - CODE_FENCE.length()) : text)
                : result;
    }
}
