package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.gateway.budget.TokenCounts;
import java.io.IOException;
import java.util.regex.Pattern;

/** OpenAI's Responses API. */
final class OpenAi extends Provider {
    private static final Pattern TARGETS = Pattern.compile("/responses(/compact|(?<free>/input_tokens))?");
    /** This omits {@code x-codex-exclude}, with which a client could have fields left out of the reply. */
    private static final Pattern HEADERS = Pattern.compile(
            "(?i)openai-beta|originator|(session|thread)-id|x-client-request-id|x-openai-(subagent|internal-codex-responses-lite)|x-codex-(beta-features|window-id|turn-metadata|turn-state)");

    OpenAi() {
        super(TARGETS, HEADERS);
    }

    @Override
    FieldUse classify(String path, JsonParser value) throws IOException {
        return switch (path) {
            case ".model" -> FieldUse.MODEL;
            case ".servicetier" -> FieldUse.TIER;
            case ".input.encryptedcontent", ".input.content.filedata" -> FieldUse.BASE64;
            case ".text.format", ".metadata", ".clientmetadata", ".input.arguments" -> FieldUse.DATA;
            case ".previousresponseid", ".conversation", ".prompt" -> FieldUse.REFUSED;
            case ".input.type" -> value.getText().equals("item_reference") ? FieldUse.REFUSED : FieldUse.ORDINARY;
            case ".background" -> value.hasToken(JsonToken.VALUE_FALSE) ? FieldUse.ORDINARY : FieldUse.REFUSED;
            default -> classifyNested(path, value);
        };
    }

    /** Tools can appear in {@code tools}, in namespaces, and in the input. */
    private static FieldUse classifyNested(String path, JsonParser value) throws IOException {
        if (path.endsWith(".tools.type")) {
            return classifyTool(
                    value.getText(),
                    "function|custom|namespace|local_shell|apply_patch|tool_search",
                    "web_search\\w*",
                    "mcp");
        }
        if (path.endsWith(".tools.parameters") || path.endsWith(".tools.outputschema")) {
            return FieldUse.DATA;
        }
        if (path.endsWith(".imageurl") || path.endsWith(".fileurl")) {
            return FieldUse.URL;
        }
        return path.endsWith(".fileid") ? FieldUse.REFUSED : FieldUse.ORDINARY;
    }

    @Override
    TokenCounts counts(JsonNode usage) {
        long read = usage.at("/input_tokens_details/cached_tokens").asLong();
        long written = usage.at("/input_tokens_details/cache_write_tokens").asLong();
        return new TokenCounts(
                Math.max(0, usage.path("input_tokens").asLong() - read - written),
                usage.path("output_tokens").asLong(),
                read,
                written,
                0,
                0);
    }

    @Override
    double priceFactor(String tier) {
        return switch (tier) {
            case "priority", "fast" -> 2;
            case "ultrafast" -> 6;
            default -> 1;
        };
    }

    @Override
    boolean isUsage(String path) {
        return path.equals(".usage") || path.equals(".response.usage");
    }

    @Override
    boolean isFinalUsage(String path) {
        return isUsage(path);
    }
}
