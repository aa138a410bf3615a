package dev.postern.gateway;

import com.fasterxml.jackson.core.JsonParser;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.ModelApi;
import java.io.IOException;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** What is particular to one provider's API. Paths of fields are as {@link JsonFieldWalker} spells them. */
sealed interface Provider permits Anthropic, OpenAi, Gemini {
    /** What a field of a request asks of the provider. */
    enum Use {
        /** Nothing by itself, so its own fields are looked at. */
        ORDINARY,
        /** The agent's own data, in which any name may stand. */
        DATA,
        MODEL,
        /** An address that the provider fetches, unless it is a {@code data:} URL. */
        ADDRESS,
        WEB,
        /** Work or stored data whose tokens a reply does not show, or that is not inference. */
        REFUSED
    }

    static Provider of(ModelApi api) {
        return switch (api) {
            case ANTHROPIC -> new Anthropic();
            case OPENAI -> new OpenAi();
            case GEMINI -> new Gemini();
        };
    }

    /** The paths and queries of inference. The group {@code model} names one, and {@code free} marks a call that costs nothing. */
    Pattern targets();

    /** The headers of a request that are passed on. */
    Pattern headers();

    Use use(String path, JsonParser value) throws IOException;

    /** @param counts the numbers of a reply so far, by their path below its usage object */
    Event.Usage usage(ToLongFunction<String> counts);

    /** Whether the object at this path holds a reply's counts. */
    boolean isUsage(String path);

    /** Whether the field at this path shows that the counts are complete. */
    boolean isLast(String path);

    /** A kind of tool that is not known may run at the provider, so it is refused. */
    static Use tool(String type, String local, String web) {
        return type.matches(local) ? Use.ORDINARY : type.matches(web) ? Use.WEB : Use.REFUSED;
    }
}
