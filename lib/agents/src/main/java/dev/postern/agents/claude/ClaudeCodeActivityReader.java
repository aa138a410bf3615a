package dev.postern.agents.claude;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.Activities;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.protocol.event.Activity;
import java.util.List;
import java.util.stream.Stream;

final class ClaudeCodeActivityReader implements ActivityReader {
    private final Activities activities = new Activities();

    @Override
    public List<Activity> read(JsonNode event) {
        String type = event.path("type").asText();
        return switch (type) {
            case "assistant", "user" -> message(type, event.at("/message/content"));
            case "result" -> Activities.resultAndUsage(event.path("result").asText(""));
            default -> List.of();
        };
    }

    private List<Activity> message(String role, JsonNode content) {
        return content.isTextual()
                ? List.of(Activities.message(role, content.asText()))
                : content.valueStream().flatMap(block -> block(role, block)).toList();
    }

    private Stream<Activity> block(String role, JsonNode block) {
        return switch (block.path("type").asText()) {
            case "text" -> Stream.of(Activities.message(role, block.path("text").asText()));
            case "tool_use" ->
                Stream.of(activities.toolCall(
                        block.path("id").asText(), block.path("name").asText(), block.path("input")));
            case "tool_result" ->
                Stream.of(activities.toolResult(block.path("tool_use_id").asText(), block.path("content")));
            default -> Stream.empty();
        };
    }
}
