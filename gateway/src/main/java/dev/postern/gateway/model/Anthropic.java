package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.ModelApi;
import java.io.IOException;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Anthropic's Messages API. */
final class Anthropic extends Provider {
    private static final Pattern TARGETS = Pattern.compile("/v1/messages(?<free>/count_tokens)?(\\?beta=true)?");
    private static final Pattern HEADERS = Pattern.compile(
            "(?i)anthropic-(version|beta|dangerous-direct-browser-access)|x-app|x-(stainless|claude-code)-[\\w-]+");

    Anthropic() {
        super(TARGETS, HEADERS);
    }

    /** The paths start with the version, which some clients take as a part of the base URL. */
    @Override
    String normalizeBaseUrl(String url) {
        return url.replaceFirst("/v1/*$", "");
    }

    @Override
    Map.Entry<String, String> keyHeader(String variable, String key) {
        return variable.equals(ModelApi.ANTHROPIC.standardKeyVariable())
                ? Map.entry("x-api-key", key)
                : super.keyHeader(variable, key);
    }

    @Override
    FieldUse classify(String path, JsonParser value) throws IOException {
        if (path.endsWith(".source.type")) {
            return switch (value.getText()) {
                case "base64", "text", "content" -> FieldUse.ORDINARY;
                case "url" -> FieldUse.WEB;
                default -> FieldUse.REFUSED;
            };
        }
        return switch (path) {
            case ".tools.inputschema",
                    ".tools.inputexamples",
                    ".messages.content.input",
                    ".outputconfig.format",
                    ".outputformat" -> FieldUse.DATA;
            case ".tools.type" ->
                classifyTool(
                        value.getText(),
                        "custom|(bash|text_editor|memory|tool_search_tool)_\\w+",
                        "web_(search|fetch)_\\d+|mcp_toolset");
            case ".mcpservers" -> FieldUse.WEB;
            // Compaction at the provider is billed outside the reply's counts.
            case ".contextmanagement.edits.type" ->
                value.getText().startsWith("clear_") ? FieldUse.ORDINARY : FieldUse.REFUSED;
            case ".container", ".fallbacks" -> FieldUse.REFUSED;
            default -> path.endsWith(".model") ? FieldUse.MODEL : FieldUse.ORDINARY;
        };
    }

    @Override
    Event.Usage usage(ToLongFunction<String> counts) {
        return Event.Usage.of(
                counts.applyAsLong(".inputtokens") + counts.applyAsLong(".cachecreationinputtokens"),
                counts.applyAsLong(".outputtokens"),
                counts.applyAsLong(".cachereadinputtokens"));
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
