package dev.postern.common.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the end of a stream in constant memory. */
public final class StreamTail {
    private StreamTail() {}

    public static String of(String text, int limit) {
        try {
            return of(new ByteArrayInputStream(text.getBytes(UTF_8)), limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The last whole lines that fit in {@code limit} bytes. */
    public static String of(InputStream in, int limit) throws IOException {
        // One byte more shows whether the first line is whole.
        int keep = limit + 1;
        byte[] window = in.readNBytes(2 * keep);
        int filled = window.length;
        while (filled == 2 * keep) {
            System.arraycopy(window, keep, window, 0, keep);
            filled = keep + in.readNBytes(window, keep, keep);
        }
        int from = Math.max(0, filled - limit);
        while (from > 0 && from < filled && window[from - 1] != '\n') {
            from++;
        }
        return new String(window, from, filled - from, UTF_8);
    }
}
