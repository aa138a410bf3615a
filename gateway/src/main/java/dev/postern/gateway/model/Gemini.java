package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.gateway.budget.TokenCounts;
import java.io.IOException;
import java.util.regex.Pattern;

/** Google's Gemini API. */
final class Gemini extends Provider {
    private static final Pattern TARGETS = Pattern.compile(
            "/v1(beta)?/models/(?<model>[\\w./-]+):(generateContent|streamGenerateContent|(?<free>countTokens))(\\?alt=sse)?");
    private static final Pattern HEADERS = Pattern.compile("(?i)x-goog-api-client");

    Gemini() {
        super(TARGETS, HEADERS);
    }

    @Override
    boolean clientsMissStreamErrors() {
        return true;
    }

    @Override
    FieldUse classify(String path, JsonParser value) throws IOException {
        if (path.endsWith(".functioncall.args") || path.endsWith(".functionresponse.response")) {
            return FieldUse.DATA;
        }
        if (path.endsWith(".inlinedata.data") || path.endsWith(".thoughtsignature")) {
            return FieldUse.BASE64;
        }
        return switch (path) {
            case ".model" -> FieldUse.MODEL;
            case ".servicetier" -> FieldUse.TIER;
            case ".tools.functiondeclarations",
                    ".generationconfig.responseschema",
                    ".generationconfig.responsejsonschema" -> FieldUse.DATA;
            case ".tools.googlesearch", ".tools.googlesearchretrieval" -> FieldUse.SEARCH;
            case ".tools.urlcontext", ".tools.mcpservers" -> FieldUse.FETCH;
            case ".cachedcontent", ".generatecontentrequest" -> FieldUse.REFUSED;
            case ".generationconfig.candidatecount" ->
                value.getText().equals("1") ? FieldUse.ORDINARY : FieldUse.REFUSED;
            default ->
                path.startsWith(".tools.")
                        ? FieldUse.REFUSED
                        : path.endsWith(".filedata") ? FieldUse.FETCH : FieldUse.ORDINARY;
        };
    }

    @Override
    TokenCounts counts(JsonNode usage) {
        long read = usage.path("cachedContentTokenCount").asLong();
        return new TokenCounts(
                Math.max(0, usage.path("promptTokenCount").asLong() - read)
                        + usage.path("toolUsePromptTokenCount").asLong(),
                usage.path("candidatesTokenCount").asLong()
                        + usage.path("thoughtsTokenCount").asLong(),
                read,
                0,
                0,
                0);
    }

    @Override
    double priceFactor(String tier) {
        return tier.endsWith("priority") ? 1.8 : 1;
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
