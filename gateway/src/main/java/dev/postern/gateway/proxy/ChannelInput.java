package dev.postern.gateway.proxy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Reads the start of a connection in small pieces, and hands over what it has read ahead. */
final class ChannelInput extends InputStream {
    private static final int BUFFER_BYTES = 8 << 10;

    private final SocketChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();

    ChannelInput(SocketChannel channel) {
        this.channel = channel;
    }

    SocketChannel channel() {
        return channel;
    }

    /** Returns the bytes that have arrived and are not yet read. The caller may then reuse the buffer. */
    ByteBuffer unread() {
        return buffer;
    }

    /** Returns the next byte without consuming it, or -1 at the end. */
    int peek() throws IOException {
        if (!buffer.hasRemaining()) {
            channel.read(buffer.clear());
            buffer.flip();
        }
        return buffer.hasRemaining() ? Byte.toUnsignedInt(buffer.get(buffer.position())) : -1;
    }

    @Override
    public int read() throws IOException {
        return peek() < 0 ? -1 : Byte.toUnsignedInt(buffer.get());
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && peek() < 0) {
            return -1;
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(into, offset, count);
        return count;
    }
}
