package dev.postern.gateway;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A stream that ends with each line of another, until it is moved on. A line may have any length. */
final class LineStream extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[16 << 10];
    private int position;
    private int limit;
    private boolean whole;

    LineStream(InputStream in) {
        this.in = in;
    }

    boolean startsWith(byte[] opening) throws IOException {
        return fill(opening.length)
                && Arrays.equals(buffer, position, position + opening.length, opening, 0, opening.length);
    }

    /** Some servers send these to keep a connection open. */
    void skipBlanks() throws IOException {
        while (fill(1) && Character.isWhitespace(buffer[position])) {
            position++;
        }
    }

    /** Moves to the start of the next line; false if there is none. */
    boolean next() throws IOException {
        while (fill(1)) {
            if (buffer[position++] == '\n') {
                return true;
            }
        }
        return false;
    }

    /** From here on, line ends are bytes like any other. */
    InputStream rest() {
        whole = true;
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
        while (count < length && position < limit && (whole || buffer[position] != '\n')) {
            into[offset + count++] = buffer[position++];
        }
        return count;
    }

    private boolean atEnd() throws IOException {
        return !fill(1) || (!whole && buffer[position] == '\n');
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
