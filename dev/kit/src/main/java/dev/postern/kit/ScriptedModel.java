package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Stands in for Anthropic's Messages API: it makes the script's tool calls, one to a turn, and then says its closing words. */
public record ScriptedModel(List<ToolCall> script, String closingWords) implements Server.Handler {
    public record ToolCall(String name, Map<String, ?> input) {
        /** The result that a run for an issue ends with. */
        public static ToolCall report(Map<String, ?> result) {
            return new ToolCall("StructuredOutput", result);
        }

        public static ToolCall bash(String command) {
            return new ToolCall("Bash", Map.of("command", command));
        }

        public static ToolCall write(String path, String content) {
            return new ToolCall("Write", Map.of("file_path", path, "content", content));
        }

        public static ToolCall read(String path) {
            return new ToolCall("Read", Map.of("file_path", path));
        }
    }

    /** The conversation so far says which turn this is, so one server can serve any number of runs. */
    @Override
    public Server.Answer answer(Server.Call call) {
        if (!call.uri().getPath().equals("/v1/messages")) {
            return Server.Answer.json(404, Map.of());
        }
        JsonNode request = call.json();
        int turn = (int) request.path("messages")
                .valueStream()
                .filter(message -> message.path("role").asText().equals("assistant"))
                .count();
        boolean last = turn >= script.size();
        Map<String, Object> message = Map.of(
                "id",
                "msg_" + turn,
                "type",
                "message",
                "role",
                "assistant",
                "model",
                request.path("model"),
                "content",
                List.of(),
                "usage",
                Map.of("input_tokens", 10, "output_tokens", 1));
        Map<String, Object> block = last
                ? Map.of("type", "text", "text", "")
                : Map.of(
                        "type",
                        "tool_use",
                        "id",
                        "toolu_" + turn,
                        "name",
                        script.get(turn).name(),
                        "input",
                        Map.of());
        Map<String, Object> delta = last
                ? Map.of("type", "text_delta", "text", closingWords)
                : Map.of(
                        "type",
                        "input_json_delta",
                        "partial_json",
                        Server.JSON.valueToTree(script.get(turn).input()).toString());
        return Server.Answer.text(
                200,
                "text/event-stream",
                String.join(
                        "",
                        event("message_start", Map.of("message", message)),
                        event("content_block_start", Map.of("index", 0, "content_block", block)),
                        event("content_block_delta", Map.of("index", 0, "delta", delta)),
                        event("content_block_stop", Map.of("index", 0)),
                        event(
                                "message_delta",
                                Map.of(
                                        "delta",
                                        Map.of("stop_reason", last ? "end_turn" : "tool_use"),
                                        "usage",
                                        Map.of("output_tokens", 5))),
                        event("message_stop", Map.of())));
    }

    private static String event(String type, Map<String, Object> fields) {
        ObjectNode data = Server.JSON.valueToTree(fields);
        return "event: " + type + "\ndata: " + data.put("type", type) + "\n\n";
    }
}
