package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.gateway.budget.TokenCounts;
import java.io.IOException;
import java.util.regex.Pattern;

/** Anthropic's Messages API. */
final class Anthropic extends Provider {
    private static final Pattern TARGETS = Pattern.compile("/v1/messages(?<free>/count_tokens)?(\\?beta=true)?");
    private static final Pattern HEADERS = Pattern.compile(
            "(?i)anthropic-(version|beta|dangerous-direct-browser-access)|x-app|x-(stainless|claude-code)-[\\w-]+");

    private static final String TOOL_DEFINITION = ".tool.definition";

    Anthropic() {
        super(TARGETS, HEADERS);
    }

    @Override
    boolean isListHeader(String name) {
        return name.equalsIgnoreCase("anthropic-beta");
    }

    @Override
    FieldUse classify(String fullPath, JsonParser value) throws IOException {
        // A block of a message can define a tool too, which gets the same checks as one in tools.
        int definition = fullPath.indexOf(TOOL_DEFINITION);
        String path = definition < 0 ? fullPath : ".tools" + fullPath.substring(definition + TOOL_DEFINITION.length());
        if (path.endsWith(".source.data") || path.endsWith(".content.signature")) {
            return FieldUse.BASE64;
        }
        if (path.endsWith(".source.type")) {
            return switch (value.getText()) {
                case "base64", "text", "content" -> FieldUse.ORDINARY;
                case "url" -> FieldUse.FETCH;
                default -> FieldUse.REFUSED;
            };
        }
        return switch (path) {
            case ".tools.inputschema",
                    ".tools.inputexamples",
                    ".messages.content.input",
                    ".messages.content.from",
                    ".messages.content.to",
                    ".outputconfig.format",
                    ".outputformat" -> FieldUse.DATA;
            case ".tools.type" ->
                classifyTool(
                        value.getText(),
                        "custom|(bash|text_editor|memory|tool_search_tool)_\\w+",
                        "web_search_\\d+",
                        "web_fetch_\\d+|mcp_toolset");
            case ".mcpservers" -> FieldUse.FETCH;
            // Compaction at the provider is billed outside the reply's counts.
            case ".contextmanagement.edits.type" ->
                value.getText().startsWith("clear_") ? FieldUse.ORDINARY : FieldUse.REFUSED;
            case ".container", ".compaction", ".thread" -> FieldUse.REFUSED;
            case ".speed", ".fallbacks.speed", ".inferencegeo" -> FieldUse.TIER;
            default -> path.endsWith(".model") ? FieldUse.MODEL : FieldUse.ORDINARY;
        };
    }

    @Override
    TokenCounts counts(JsonNode usage) {
        long forAnHour = usage.at("/cache_creation/ephemeral_1h_input_tokens").asLong();
        return new TokenCounts(
                usage.path("input_tokens").asLong(),
                usage.path("output_tokens").asLong(),
                usage.path("cache_read_input_tokens").asLong(),
                Math.max(0, usage.path("cache_creation_input_tokens").asLong() - forAnHour),
                forAnHour,
                usage.at("/server_tool_use/web_search_requests").asLong());
    }

    @Override
    double priceFactor(String tier) {
        return switch (tier) {
            case "fast" -> 2;
            case "us" -> 1.1;
            default -> 1;
        };
    }

    @Override
    boolean isUsage(String path) {
        return path.equals(".usage") || path.equals(".message.usage");
    }

    @Override
    boolean isFinalUsage(String path) {
        return path.equals(".usage");
    }
}
