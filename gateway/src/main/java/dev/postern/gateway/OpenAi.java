package dev.postern.gateway;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** OpenAI's Responses API. */
record OpenAi() implements Provider {
    private static final Pattern TARGETS = Pattern.compile("/responses(/compact|(?<free>/input_tokens))?");
    /** Not {@code x-codex-exclude}, with which a client has fields left out of the reply. */
    private static final Pattern HEADERS = Pattern.compile(
            "(?i)openai-beta|originator|(session|thread)-id|x-client-request-id|x-openai-(subagent|internal-codex-responses-lite)|x-codex-(beta-features|window-id|turn-metadata|turn-state)");

    @Override
    public Pattern targets() {
        return TARGETS;
    }

    @Override
    public Pattern headers() {
        return HEADERS;
    }

    @Override
    public Use use(String path, JsonParser value) throws IOException {
        return switch (path) {
            case ".model" -> Use.MODEL;
            case ".text.format", ".metadata", ".clientmetadata", ".input.arguments" -> Use.DATA;
            case ".previousresponseid", ".conversation", ".prompt" -> Use.REFUSED;
            case ".input.type" -> value.getText().equals("item_reference") ? Use.REFUSED : Use.ORDINARY;
            case ".background" -> value.hasToken(JsonToken.VALUE_FALSE) ? Use.ORDINARY : Use.REFUSED;
            default -> nested(path, value);
        };
    }

    /** Tools stand in {@code tools}, in namespaces, and in the input. */
    private static Use nested(String path, JsonParser value) throws IOException {
        if (path.endsWith(".tools.type")) {
            return Provider.tool(
                    value.getText(),
                    "function|custom|namespace|local_shell|apply_patch|tool_search",
                    "web_search\\w*|mcp");
        }
        if (path.endsWith(".tools.parameters") || path.endsWith(".tools.outputschema")) {
            return Use.DATA;
        }
        if (path.endsWith(".imageurl") || path.endsWith(".fileurl")) {
            return Use.ADDRESS;
        }
        return path.endsWith(".fileid") ? Use.REFUSED : Use.ORDINARY;
    }

    @Override
    public Event.Usage usage(ToLongFunction<String> counts) {
        long cached = counts.applyAsLong(".inputtokensdetails.cachedtokens");
        return Event.Usage.of(
                Math.max(0, counts.applyAsLong(".inputtokens") - cached), counts.applyAsLong(".outputtokens"), cached);
    }

    @Override
    public boolean isUsage(String path) {
        return path.equals(".usage") || path.equals(".response.usage");
    }

    @Override
    public boolean isLast(String path) {
        return isUsage(path);
    }
}
