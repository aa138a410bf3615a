package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Google's Gemini API. */
final class Gemini extends Provider {
    private static final Pattern TARGETS = Pattern.compile(
            "/v1(beta)?/models/(?<model>[\\w.-]+):(generateContent|streamGenerateContent|(?<free>countTokens))(\\?alt=sse)?");
    private static final Pattern HEADERS = Pattern.compile("(?i)x-goog-api-client");

    Gemini() {
        super(TARGETS, HEADERS);
    }

    @Override
    Map.Entry<String, String> keyHeader(String variable, String key) {
        return Map.entry("x-goog-api-key", key);
    }

    @Override
    FieldUse classify(String path, JsonParser value) throws IOException {
        if (path.endsWith(".functioncall.args") || path.endsWith(".functionresponse.response")) {
            return FieldUse.DATA;
        }
        return switch (path) {
            case ".model" -> FieldUse.MODEL;
            case ".tools.functiondeclarations",
                    ".generationconfig.responseschema",
                    ".generationconfig.responsejsonschema" -> FieldUse.DATA;
            case ".tools.googlesearch", ".tools.googlesearchretrieval", ".tools.urlcontext", ".tools.mcpservers" ->
                FieldUse.WEB;
            case ".cachedcontent", ".generatecontentrequest" -> FieldUse.REFUSED;
            case ".generationconfig.candidatecount" ->
                value.getText().equals("1") ? FieldUse.ORDINARY : FieldUse.REFUSED;
            default ->
                path.startsWith(".tools.")
                        ? FieldUse.REFUSED
                        : path.endsWith(".filedata") ? FieldUse.WEB : FieldUse.ORDINARY;
        };
    }

    @Override
    Event.Usage usage(ToLongFunction<String> counts) {
        long cached = counts.applyAsLong(".cachedcontenttokencount");
        return Event.Usage.of(
                Math.max(0, counts.applyAsLong(".prompttokencount") - cached)
                        + counts.applyAsLong(".tooluseprompttokencount"),
                counts.applyAsLong(".candidatestokencount") + counts.applyAsLong(".thoughtstokencount"),
                cached);
    }

    @Override
    boolean isUsage(String path) {
        return path.equals(".usagemetadata");
    }

    /** Each event carries the counts so far. */
    @Override
    boolean isFinalUsage(String path) {
        return isUsage(path);
    }
}
