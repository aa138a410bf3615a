package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.gateway.budget.TokenCounts;
import dev.postern.protocol.model.ModelApi;
import java.io.IOException;
import java.util.regex.Pattern;

/** What is particular to one provider's API. The path of a field is spelled as in {@link JsonFieldWalker}. */
abstract sealed class Provider permits Anthropic, OpenAi, Gemini {
    private static final Pattern COMMON_HEADERS = Pattern.compile("(?i)accept|user-agent");

    private final Pattern targets;
    private final Pattern headers;

    /**
     * @param targets the paths and queries of inference calls. The group {@code model} captures a model id, and the
     *     group {@code free} marks a call that is not billed.
     * @param headers the provider's own request headers that are forwarded
     */
    Provider(Pattern targets, Pattern headers) {
        this.targets = targets;
        this.headers = headers;
    }

    static Provider of(ModelApi api) {
        return switch (api) {
            case ANTHROPIC -> new Anthropic();
            case OPENAI -> new OpenAi();
            case GEMINI -> new Gemini();
        };
    }

    final Pattern targets() {
        return targets;
    }

    final boolean forwardsHeader(String name) {
        return COMMON_HEADERS.matcher(name).matches() || headers.matcher(name).matches();
    }

    /** Whether a value for this header from the recipe is added to the CLI's, and does not replace it. */
    boolean isListHeader(String name) {
        return false;
    }

    abstract FieldUse classify(String path, JsonParser value) throws IOException;

    /** @param usage a reply's usage object, with each field as it was last reported */
    abstract TokenCounts counts(JsonNode usage);

    /** How many times the usual price a call costs that has this tier, speed or region. */
    abstract double priceFactor(String tier);

    /** Whether its clients take a stream for complete although it had an error, unless the connection breaks. */
    boolean clientsMissStreamErrors() {
        return false;
    }

    /** Whether the object at this path holds a reply's token counts. */
    abstract boolean isUsage(String path);

    /** Whether the counts at this path are the reply's complete counts. */
    abstract boolean isFinalUsage(String path);

    /** An unknown type of tool might run at the provider, so it is refused. */
    static FieldUse classifyTool(String type, String localTypes, String searchTypes, String fetchTypes) {
        if (type.matches(localTypes)) {
            return FieldUse.ORDINARY;
        }
        return type.matches(searchTypes)
                ? FieldUse.SEARCH
                : type.matches(fetchTypes) ? FieldUse.FETCH : FieldUse.REFUSED;
    }
}
