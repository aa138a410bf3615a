package dev.postern.agents.spi;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.Activity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Builds the activities of one stream. It remembers the open tool calls, because a result names only its call's id. */
public final class Activities {
    public static final String ASSISTANT = "assistant";

    private static final int MAX_OPEN_CALLS = 256;
    private static final int MAX_NAME_CHARS = 200;

    /** The fields of a tool's input that best say what the call is about, in order of preference. */
    private static final List<String> SUBJECT_FIELDS = List.of(
            "/command", "/file_path", "/filePath", "/pattern", "/url", "/query", "/changes/0/path", "/arguments");

    private final SequencedMap<String, String> toolsByCallId = new LinkedHashMap<>();

    public Activity toolCall(String callId, String tool, JsonNode input) {
        toolsByCallId.put(Text.truncate(callId, MAX_NAME_CHARS), Text.truncate(tool, MAX_NAME_CHARS));
        if (toolsByCallId.size() > MAX_OPEN_CALLS) {
            toolsByCallId.pollFirstEntry();
        }
        JsonNode subject = SUBJECT_FIELDS.stream()
                .map(input::at)
                .filter(field -> !field.isMissingNode())
                .findFirst()
                .orElse(input);
        return new Activity(Activity.Kind.TOOL_CALL, tool, ASSISTANT, text(subject));
    }

    public Activity toolResult(String callId, JsonNode output) {
        String tool = toolsByCallId.remove(Text.truncate(callId, MAX_NAME_CHARS));
        return new Activity(Activity.Kind.TOOL_RESULT, requireNonNullElse(tool, ""), "user", text(output));
    }

    public static Activity message(String role, String text) {
        return new Activity(Activity.Kind.MESSAGE, "", role, text);
    }

    public static Activity result(String text) {
        return new Activity(Activity.Kind.RESULT, "", "", text);
    }

    public static Activity usage() {
        return new Activity(Activity.Kind.USAGE, "", "", "");
    }

    /** Each CLI reports its total usage in its last event. */
    public static List<Activity> resultAndUsage(String text) {
        return List.of(result(text), usage());
    }

    private static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("");
    }
}
