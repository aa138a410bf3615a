package dev.postern.agents.codex;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.Activities;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.protocol.event.Activity;
import java.util.List;

final class CodexActivityReader implements ActivityReader {
    private final Activities activities = new Activities();

    @Override
    public List<Activity> read(JsonNode event) {
        return switch (event.path("type").asText()) {
            case "item.started" -> item(event.path("item"), false);
            case "item.completed" -> item(event.path("item"), true);
            case "turn.completed" -> Activities.resultAndUsage("");
            case "turn.failed" ->
                List.of(Activities.result(event.at("/error/message").asText()));
            default -> List.of();
        };
    }

    private List<Activity> item(JsonNode item, boolean completed) {
        String id = item.path("id").asText();
        String type = item.path("type").asText();
        return switch (type) {
            case "agent_message" ->
                completed
                        ? List.of(Activities.message(
                                Activities.ASSISTANT, item.path("text").asText()))
                        : List.of();
            case "command_execution", "file_change", "mcp_tool_call", "web_search" ->
                List.of(
                        completed
                                ? activities.toolResult(
                                        id, item.has("result") ? item.path("result") : item.path("aggregated_output"))
                                : activities.toolCall(id, item.path("tool").asText(type), item));
            default -> List.of();
        };
    }
}
