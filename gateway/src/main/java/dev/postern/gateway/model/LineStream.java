package dev.postern.gateway.model;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads another stream one line at a time, and reports the end of the stream at each line break. A line may have any length. */
final class LineStream extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[16 << 10];
    private int position;
    private int limit;
    private boolean ignoresLineBreaks;

    LineStream(InputStream in) {
        this.in = in;
    }

    boolean startsWith(byte[] prefix) throws IOException {
        return fill(prefix.length)
                && Arrays.equals(buffer, position, position + prefix.length, prefix, 0, prefix.length);
    }

    /** Some servers send white space to keep a connection open. */
    void skipWhitespace() throws IOException {
        while (fill(1) && Character.isWhitespace(buffer[position])) {
            position++;
        }
    }

    /** Moves to the start of the next line; false if there is none. */
    boolean nextLine() throws IOException {
        while (fill(1)) {
            if (buffer[position++] == '\n') {
                return true;
            }
        }
        return false;
    }

    /** From here on, line ends are bytes like any other. */
    InputStream rest() {
        ignoresLineBreaks = true;
        return this;
    }

    @Override
    public int read() throws IOException {
        return atEnd() ? -1 : buffer[position++] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && atEnd()) {
            return -1;
        }
        int count = 0;
        while (count < length && position < limit && (ignoresLineBreaks || buffer[position] != '\n')) {
            into[offset + count++] = buffer[position++];
        }
        return count;
    }

    private boolean atEnd() throws IOException {
        return !fill(1) || (!ignoresLineBreaks && buffer[position] == '\n');
    }

    private boolean fill(int wanted) throws IOException {
        while (limit - position < wanted) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            int count = in.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return false;
            }
            limit += count;
        }
        return true;
    }
}
