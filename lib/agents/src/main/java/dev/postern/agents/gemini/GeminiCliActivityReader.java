package dev.postern.agents.gemini;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.Activities;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.protocol.event.Activity;
import java.util.List;
import java.util.Optional;

final class GeminiCliActivityReader implements ActivityReader {
    private final Activities activities = new Activities();

    /** Other CLIs use the types {@code tool_use} and {@code result} too, with the fields that are ruled out here. */
    @Override
    public List<Activity> read(JsonNode event) {
        String callId = event.path("tool_id").asText();
        return switch (event.path("type").asText()) {
            case "message" ->
                List.of(Activities.message(
                        event.path("role").asText(), event.path("content").asText()));
            case "tool_use" ->
                event.has("part")
                        ? List.of()
                        : List.of(activities.toolCall(
                                callId, event.path("tool_name").asText(), event.path("parameters")));
            case "tool_result" -> List.of(activities.toolResult(callId, event.path("output")));
            case "result" -> event.has("result") ? List.of() : Activities.resultAndUsage("");
            default -> List.of();
        };
    }

    @Override
    public Optional<String> messageFragment(JsonNode event) {
        return event.path("delta").asBoolean()
                ? Optional.of(event.path("content").asText())
                : Optional.empty();
    }
}
