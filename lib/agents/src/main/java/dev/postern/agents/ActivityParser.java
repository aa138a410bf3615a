package dev.postern.agents;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.Activity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Reads the events of any of the CLIs, whose shapes do not overlap. An instance follows one stream. */
public final class ActivityParser {
    private static final int MAX_OPEN_CALLS = 256;
    private static final String ASSISTANT = "assistant";

    /** A result names only its call's id. */
    private final LinkedHashMap<String, String> toolsByCall = new LinkedHashMap<>();

    public List<Activity> in(JsonNode event) {
        JsonNode part = event.path("part");
        return switch (event.path("type").asText()) {
            // Claude Code
            case ASSISTANT, "user" -> message(event.path("type").asText(), event.at("/message/content"));
            // Claude Code and Gemini CLI
            case "result" -> ending(event.path("result").asText(""));
            // Codex
            case "item.started" -> item(event.path("item"), false);
            case "item.completed" -> item(event.path("item"), true);
            case "turn.completed" -> ending("");
            case "turn.failed" ->
                List.of(plain(Activity.Kind.RESULT, event.at("/error/message").asText()));
            // Gemini CLI
            case "message" ->
                List.of(words(event.path("role").asText(), event.path("content").asText()));
            case "tool_result" -> List.of(result(event.path("tool_id").asText(), event.path("output")));
            // Gemini CLI, or opencode, which reports a call when it has ended
            case "tool_use" ->
                part.isMissingNode()
                        ? List.of(call(
                                event.path("tool_id").asText(),
                                event.path("tool_name").asText(),
                                event.path("parameters")))
                        : List.of(
                                call("", part.path("tool").asText(), part.at("/state/input")),
                                result("", part.at("/state/output")));
            // opencode
            case "text" -> List.of(words(ASSISTANT, part.path("text").asText()));
            case "step_finish" ->
                part.path("reason").asText().equals("stop") ? ending("") : List.of(plain(Activity.Kind.USAGE, ""));
            default -> List.of();
        };
    }

    private List<Activity> message(String role, JsonNode content) {
        if (content.isTextual()) {
            return List.of(words(role, content.asText()));
        }
        return content.valueStream()
                .flatMap(block -> switch (block.path("type").asText()) {
                    case "text" -> Stream.of(words(role, block.path("text").asText()));
                    case "tool_use" ->
                        Stream.of(call(
                                block.path("id").asText(), block.path("name").asText(), block.path("input")));
                    case "tool_result" ->
                        Stream.of(result(block.path("tool_use_id").asText(), block.path("content")));
                    default -> Stream.<Activity>empty();
                })
                .toList();
    }

    private List<Activity> item(JsonNode item, boolean completed) {
        String id = item.path("id").asText();
        String type = item.path("type").asText();
        return switch (type) {
            case "agent_message" ->
                completed ? List.of(words(ASSISTANT, item.path("text").asText())) : List.of();
            case "command_execution", "file_change", "mcp_tool_call", "web_search" ->
                List.of(
                        completed
                                ? result(id, item.has("result") ? item.path("result") : item.path("aggregated_output"))
                                : call(id, item.path("tool").asText(type), item));
            default -> List.of();
        };
    }

    private Activity call(String id, String tool, JsonNode input) {
        toolsByCall.put(Text.truncate(id, 200), Text.truncate(tool, 200));
        if (toolsByCall.size() > MAX_OPEN_CALLS) {
            toolsByCall.pollFirstEntry();
        }
        JsonNode subject = Stream.of(
                        "/command",
                        "/file_path",
                        "/filePath",
                        "/pattern",
                        "/url",
                        "/query",
                        "/changes/0/path",
                        "/arguments")
                .map(input::at)
                .filter(field -> !field.isMissingNode())
                .findFirst()
                .orElse(input);
        return new Activity(Activity.Kind.TOOL_CALL, tool, ASSISTANT, text(subject));
    }

    private Activity result(String id, JsonNode output) {
        return new Activity(
                Activity.Kind.TOOL_RESULT, requireNonNullElse(toolsByCall.remove(id), ""), "user", text(output));
    }

    private static Activity words(String role, String text) {
        return new Activity(Activity.Kind.MESSAGE, "", role, text);
    }

    /** Each CLI puts its total usage into its last event. */
    private static List<Activity> ending(String text) {
        return List.of(plain(Activity.Kind.RESULT, text), plain(Activity.Kind.USAGE, ""));
    }

    private static Activity plain(Activity.Kind kind, String text) {
        return new Activity(kind, "", "", text);
    }

    private static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("");
    }
}
