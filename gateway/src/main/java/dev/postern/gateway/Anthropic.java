package dev.postern.gateway;

import com.fasterxml.jackson.core.JsonParser;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Anthropic's Messages API. */
record Anthropic() implements Provider {
    private static final Pattern TARGETS = Pattern.compile("/v1/messages(?<free>/count_tokens)?(\\?beta=true)?");
    private static final Pattern HEADERS = Pattern.compile(
            "(?i)anthropic-(version|beta|dangerous-direct-browser-access)|x-app|x-(stainless|claude-code)-[\\w-]+");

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
        if (path.endsWith(".source.type")) {
            return switch (value.getText()) {
                case "base64", "text", "content" -> Use.ORDINARY;
                case "url" -> Use.WEB;
                default -> Use.REFUSED;
            };
        }
        return switch (path) {
            case ".tools.inputschema",
                    ".tools.inputexamples",
                    ".messages.content.input",
                    ".outputconfig.format",
                    ".outputformat" -> Use.DATA;
            case ".tools.type" ->
                Provider.tool(
                        value.getText(),
                        "custom|(bash|text_editor|memory|tool_search_tool)_\\w+",
                        "web_(search|fetch)_\\d+|mcp_toolset");
            case ".mcpservers" -> Use.WEB;
            // Compaction at the provider is billed outside the reply's counts.
            case ".contextmanagement.edits.type" -> value.getText().startsWith("clear_") ? Use.ORDINARY : Use.REFUSED;
            case ".container", ".fallbacks" -> Use.REFUSED;
            default -> path.endsWith(".model") ? Use.MODEL : Use.ORDINARY;
        };
    }

    @Override
    public Event.Usage usage(ToLongFunction<String> counts) {
        return Event.Usage.of(
                counts.applyAsLong(".inputtokens") + counts.applyAsLong(".cachecreationinputtokens"),
                counts.applyAsLong(".outputtokens"),
                counts.applyAsLong(".cachereadinputtokens"));
    }

    @Override
    public boolean isUsage(String path) {
        return path.equals(".usage") || path.equals(".message.usage");
    }

    @Override
    public boolean isLast(String path) {
        return path.equals(".usage");
    }
}
