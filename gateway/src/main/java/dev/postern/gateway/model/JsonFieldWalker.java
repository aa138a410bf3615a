package dev.postern.gateway.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.Locale;

/**
 * Walks JSON of any size in constant memory. A field's path is its names with dots between them, in lower case and
 * without underscores, since some servers take every spelling of a name. Arrays add nothing to it.
 */
final class JsonFieldWalker {
    /** The limit is only on the strings that are read; those that are skipped may have any length. */
    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(1 << 16).build())
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    /** Each level of the walk holds its whole path. */
    private static final int MAX_PATH_CHARS = 2048;

    interface Visitor<E extends Exception> {
        /** Sees each value that is not null or an array, and returns whether to descend into it. */
        boolean visit(String path, JsonParser value) throws IOException, E;
    }

    private JsonFieldWalker() {}

    static <E extends Exception> void walk(JsonParser parser, String path, Visitor<E> visitor) throws IOException, E {
        if (path.length() > MAX_PATH_CHARS) {
            throw new StreamConstraintsException("a field's path is too long");
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                walk(parser, path, visitor);
            }
        } else if (!parser.hasToken(JsonToken.VALUE_NULL)
                && (path.isEmpty() || visitor.visit(path, parser))
                && parser.hasToken(JsonToken.START_OBJECT)) {
            for (String name; (name = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                walk(parser, path + "." + normalize(name), visitor);
            }
        } else {
            parser.skipChildren();
        }
    }

    /** Going through upper case also folds the non-ASCII letters that some servers match to ASCII ones, such as the long s. */
    private static String normalize(String name) {
        return name.replace("_", "").toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
