package dev.postern.gateway;

import com.fasterxml.jackson.core.JsonParser;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Google's Gemini API. */
record Gemini() implements Provider {
    private static final Pattern TARGETS = Pattern.compile(
            "/v1(beta)?/models/(?<model>[\\w.-]+):(generateContent|streamGenerateContent|(?<free>countTokens))(\\?alt=sse)?");
    private static final Pattern HEADERS = Pattern.compile("(?i)x-goog-api-client");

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
        if (path.endsWith(".functioncall.args") || path.endsWith(".functionresponse.response")) {
            return Use.DATA;
        }
        return switch (path) {
            case ".model" -> Use.MODEL;
            case ".tools.functiondeclarations",
                    ".generationconfig.responseschema",
                    ".generationconfig.responsejsonschema" -> Use.DATA;
            case ".tools.googlesearch", ".tools.googlesearchretrieval", ".tools.urlcontext", ".tools.mcpservers" ->
                Use.WEB;
            case ".cachedcontent", ".generatecontentrequest" -> Use.REFUSED;
            case ".generationconfig.candidatecount" -> value.getText().equals("1") ? Use.ORDINARY : Use.REFUSED;
            default -> path.startsWith(".tools.") ? Use.REFUSED : path.endsWith(".filedata") ? Use.WEB : Use.ORDINARY;
        };
    }

    @Override
    public Event.Usage usage(ToLongFunction<String> counts) {
        long cached = counts.applyAsLong(".cachedcontenttokencount");
        return Event.Usage.of(
                Math.max(0, counts.applyAsLong(".prompttokencount") - cached)
                        + counts.applyAsLong(".tooluseprompttokencount"),
                counts.applyAsLong(".candidatestokencount") + counts.applyAsLong(".thoughtstokencount"),
                cached);
    }

    @Override
    public boolean isUsage(String path) {
        return path.equals(".usagemetadata");
    }

    /** Each event carries the counts so far. */
    @Override
    public boolean isLast(String path) {
        return isUsage(path);
    }
}
