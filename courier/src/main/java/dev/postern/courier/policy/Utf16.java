package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Optional;

/** Converts UTF-16 files, which are common on Windows, to the UTF-8 in which credentials and denied patterns are searched for. */
final class Utf16 {
    /** How many of a file's first bytes {@link #detect} needs. */
    static final int SNIFF_BYTES = 4;

    private Utf16() {}

    /** Returns the file's encoding if it starts with a byte order mark, or with two ASCII characters in UTF-16. */
    static Optional<Charset> detect(byte[] start) {
        if (start.length < SNIFF_BYTES) {
            return Optional.empty();
        }
        if ((start[0] == (byte) 0xff && start[1] == (byte) 0xfe)
                || (isAscii(start[1], start[0]) && isAscii(start[3], start[2]))) {
            return Optional.of(UTF_16LE);
        }
        if ((start[0] == (byte) 0xfe && start[1] == (byte) 0xff)
                || (isAscii(start[0], start[1]) && isAscii(start[2], start[3]))) {
            return Optional.of(UTF_16BE);
        }
        return Optional.empty();
    }

    private static boolean isAscii(byte high, byte low) {
        return high == 0 && low > 0;
    }

    /** Converts a file of any size in constant memory. Closing the result closes the source. */
    static InputStream toUtf8(InputStream source, Charset encoding) {
        return new Utf8Stream(new InputStreamReader(source, encoding));
    }

    private static final class Utf8Stream extends InputStream {
        private final Reader text;
        private final char[] chars = new char[8192];
        private InputStream converted = InputStream.nullInputStream();
        private boolean atStart = true;

        Utf8Stream(Reader text) {
            this.text = text;
        }

        @Override
        public int read() throws IOException {
            return current().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return length == 0 ? 0 : current().read(into, offset, length);
        }

        @Override
        public void close() throws IOException {
            text.close();
        }

        private InputStream current() throws IOException {
            for (int count = 1; converted.available() == 0 && count > 0; ) {
                count = Math.max(0, text.read(chars));
                // A byte order mark would keep ^ from matching the first line.
                int start = atStart && count > 0 && chars[0] == '\uFEFF' ? 1 : 0;
                atStart = false;
                converted = new ByteArrayInputStream(new String(chars, start, count - start).getBytes(UTF_8));
            }
            return converted;
        }
    }
}
