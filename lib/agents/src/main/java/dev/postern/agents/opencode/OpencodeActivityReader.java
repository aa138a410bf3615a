package dev.postern.agents.opencode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.Activities;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.protocol.event.Activity;
import java.util.List;

final class OpencodeActivityReader implements ActivityReader {
    private final Activities activities = new Activities();

    @Override
    public List<Activity> read(JsonNode event) {
        JsonNode part = event.path("part");
        return switch (event.path("type").asText()) {
            case "text" ->
                List.of(Activities.message(
                        Activities.ASSISTANT, part.path("text").asText()));
            // opencode reports a call only when it has ended. Another CLI uses the same type, without a part.
            case "tool_use" ->
                part.isMissingNode()
                        ? List.of()
                        : List.of(
                                activities.toolCall("", part.path("tool").asText(), part.at("/state/input")),
                                activities.toolResult("", part.at("/state/output")));
            case "step_finish" ->
                part.path("reason").asText().equals("stop")
                        ? Activities.resultAndUsage("")
                        : List.of(Activities.usage());
            default -> List.of();
        };
    }
}
