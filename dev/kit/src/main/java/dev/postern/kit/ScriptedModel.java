package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A mock of the Anthropic, OpenAI and Google model APIs. It replies with one tool call of the script per turn, and then
 * with the final message.
 *
 * @param replies the model's turns in all rounds, of which the last is repeated
 */
public record ScriptedModel(List<Reply> replies) implements Server.Handler {
    /** The token usage that every reply reports. */
    public static final int INPUT_TOKENS = 10;

    public static final int OUTPUT_TOKENS = 5;
    public static final int CACHED_TOKENS = 3;

    public sealed interface Reply {}

    public record FinalMessage(String text) implements Reply {}

    public record ToolCall(String name, Map<String, ?> input) implements Reply {
        /** The call with which Claude Code reports a structured result, such as that of a run for an issue. */
        public static ToolCall structuredOutput(Map<String, ?> result) {
            return new ToolCall("StructuredOutput", result);
        }

        /** A shell command. The reply uses the name that the calling CLI has for its shell tool. */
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

    public ScriptedModel(List<ToolCall> script, String finalMessage) {
        this(Stream.<Reply>concat(script.stream(), Stream.of(new FinalMessage(finalMessage)))
                .toList());
    }

    /** Adds a round, which is reached only by a request that holds the whole conversation of the earlier rounds. */
    public ScriptedModel thenAfterFeedback(List<ToolCall> script, String finalMessage) {
        return new ScriptedModel(
                Stream.concat(replies.stream(), new ScriptedModel(script, finalMessage).replies().stream())
                        .toList());
    }

    /** Returns the final message of the last round. */
    public String finalMessage() {
        return ((FinalMessage) replies.getLast()).text();
    }

    /** Derives the turn from the conversation in the request, so one server can serve any number of runs. */
    @Override
    public Server.Response handle(Server.Request request) {
        String path = request.uri().getPath();
        if (path.endsWith("/v1/messages")) {
            return anthropic(request.json());
        }
        if (path.endsWith("/responses")) {
            return openAi(request.json());
        }
        return path.endsWith(":streamGenerateContent") ? gemini(request.json()) : Server.Response.json(404, Map.of());
    }

    /** Returns the block with the latest tool's result in a request to Anthropic's API. */
    public static JsonNode lastToolResult(Server.Request request) {
        return request.json().path("messages").findParents("tool_use_id").getLast();
    }

    private static int countEarlierTurns(JsonNode conversation, String field, String valuePattern) {
        return (int) conversation
                .valueStream()
                .filter(entry -> entry.path(field).asText().matches(valuePattern))
                .count();
    }

    private Reply replyFor(int turn, JsonNode request) {
        Reply reply = replies.get(Math.min(turn, replies.size() - 1));
        return reply instanceof ToolCall call ? withOfferedName(call, request) : reply;
    }

    private static ToolCall withOfferedName(ToolCall call, JsonNode request) {
        if (!call.name().equals("Bash")) {
            return call;
        }
        List<String> offered = request.path("tools").findValuesAsText("name");
        if (request.has("input") && !offered.contains("bash")) {
            return new ToolCall(
                    "exec_command", Map.of("cmd", String.valueOf(call.input().get("command"))));
        }
        return new ToolCall(
                Stream.of("bash", "run_shell_command")
                        .filter(offered::contains)
                        .findFirst()
                        .orElse("Bash"),
                call.input());
    }

    private Server.Response gemini(JsonNode request) {
        int turn = countEarlierTurns(request.path("contents"), "role", "model");
        Map<String, Object> part = switch (replyFor(turn, request)) {
            case FinalMessage(String text) -> Map.of("text", text);
            case ToolCall call -> Map.of("functionCall", Map.of("name", call.name(), "args", call.input()));
        };
        return Server.Response.text(
                200,
                "text/event-stream",
                "data: "
                        + Server.JSON.valueToTree(Map.of(
                                "candidates",
                                        List.of(Map.of(
                                                "content",
                                                Map.of("role", "model", "parts", List.of(part)),
                                                "finishReason",
                                                "STOP")),
                                "usageMetadata",
                                        Map.of(
                                                "promptTokenCount",
                                                INPUT_TOKENS + CACHED_TOKENS,
                                                "cachedContentTokenCount",
                                                CACHED_TOKENS,
                                                "candidatesTokenCount",
                                                OUTPUT_TOKENS)))
                        + "\n\n");
    }

    private Server.Response openAi(JsonNode request) {
        int turn = countEarlierTurns(request.path("input"), "type", "\\w+_call_output")
                + countEarlierTurns(request.path("input"), "role", "assistant");
        Map<String, Object> item = switch (replyFor(turn, request)) {
            case ToolCall call -> openAiCall("call_" + turn, call, request.has("tools"));
            case FinalMessage(String text) ->
                Map.of(
                        "type",
                        "message",
                        "role",
                        "assistant",
                        "content",
                        List.of(Map.of("type", "output_text", "text", text)));
        };
        Map<String, Object> usage = Map.of(
                "input_tokens",
                INPUT_TOKENS + CACHED_TOKENS,
                "input_tokens_details",
                Map.of("cached_tokens", CACHED_TOKENS),
                "output_tokens",
                OUTPUT_TOKENS,
                "total_tokens",
                INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS);
        return Server.Response.text(
                200,
                "text/event-stream",
                event("response.created", Map.of("response", Map.of("id", "r" + turn)))
                        + event("response.output_item.done", Map.of("item", item))
                        + event("response.completed", Map.of("response", Map.of("id", "r" + turn, "usage", usage))));
    }

    /**
     * With its newest models, Codex declares no tools, and the model calls them from JavaScript instead. A tool name of
     * the form {@code namespace/name} is sent as two fields.
     */
    private static Map<String, Object> openAiCall(String id, ToolCall call, boolean direct) {
        String input = Server.JSON.valueToTree(call.input()).toString();
        if (!direct) {
            return Map.of(
                    "type",
                    "custom_tool_call",
                    "call_id",
                    id,
                    "name",
                    "exec",
                    "input",
                    "text(await tools." + call.name() + "(" + input + "))");
        }
        String[] name = call.name().split("/");
        return name.length == 1
                ? Map.of("type", "function_call", "call_id", id, "name", name[0], "arguments", input)
                : Map.of(
                        "type",
                        "function_call",
                        "call_id",
                        id,
                        "namespace",
                        name[0],
                        "name",
                        name[1],
                        "arguments",
                        input);
    }

    private Server.Response anthropic(JsonNode request) {
        int turn = countEarlierTurns(request.path("messages"), "role", "assistant");
        Reply reply = replyFor(turn, request);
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
                Map.of("input_tokens", INPUT_TOKENS, "cache_read_input_tokens", CACHED_TOKENS, "output_tokens", 1));
        Map<String, Object> block = switch (reply) {
            case FinalMessage _ -> Map.of("type", "text", "text", "");
            case ToolCall call ->
                Map.of("type", "tool_use", "id", "toolu_" + turn, "name", call.name(), "input", Map.of());
        };
        Map<String, Object> delta = switch (reply) {
            case FinalMessage(String text) -> Map.of("type", "text_delta", "text", text);
            case ToolCall call ->
                Map.of(
                        "type",
                        "input_json_delta",
                        "partial_json",
                        Server.JSON.valueToTree(call.input()).toString());
        };
        return Server.Response.text(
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
                                        Map.of("stop_reason", reply instanceof FinalMessage ? "end_turn" : "tool_use"),
                                        "usage",
                                        Map.of("output_tokens", OUTPUT_TOKENS))),
                        event("message_stop", Map.of())));
    }

    private static String event(String type, Map<String, Object> fields) {
        ObjectNode data = Server.JSON.valueToTree(fields);
        return "event: " + type + "\ndata: " + data.put("type", type) + "\n\n";
    }
}
