package dev.postern.agents.claude;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.Activities;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.protocol.event.Activity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class ClaudeCodeActivityReader implements ActivityReader {
    private final Activities activities = new Activities();

    @Override
    public List<Activity> read(JsonNode event) {
        String type = event.path("type").asText();
        return switch (type) {
            case "assistant", "user" -> message(type, event.at("/message/content"));
            case "result" -> Activities.resultAndUsage(event.path("result").asText(""));
            case "system" ->
                retryIn(event)
                        .map(text -> List.of(Activities.message(type, text + "; trying again")))
                        .orElse(List.of());
            default -> List.of();
        };
    }

    /** Describes the failure of a model call that the CLI is about to repeat. */
    static Optional<String> retryIn(JsonNode event) {
        return Optional.of(event)
                .filter(_ -> event.path("subtype").asText().equals("api_retry"))
                .map(retry -> "the model's provider "
                        + (retry.path("error_status").isInt()
                                ? "answered with HTTP " + retry.path("error_status")
                                : "did not answer"));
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
