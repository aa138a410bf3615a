package dev.postern.gateway.proxy;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Copies one direction of a connection. A connection waits with a small buffer of its own, and borrows a large one while
 * data arrives faster than that can take it, so that memory does not grow with the number of downloads.
 */
final class Relay {
    private static final int LARGE_BUFFERS = 8;
    private static final int LARGE_BUFFER_BYTES = 512 << 10;

    private final Semaphore available = new Semaphore(LARGE_BUFFERS);
    private final Queue<ByteBuffer> free = new ConcurrentLinkedQueue<>();

    /** Returns at the end of the input, which it passes on too. */
    void copy(ChannelInput from, SocketChannel to) throws IOException {
        ByteBuffer small = from.unread();
        write(small, to);
        while (from.channel().read(small.clear()) >= 0) {
            boolean isFull = !small.hasRemaining();
            write(small.flip(), to);
            if (isFull && available.tryAcquire()) {
                copyWhileFast(from.channel(), to, small.capacity());
            }
        }
        to.shutdownOutput();
    }

    private void copyWhileFast(SocketChannel from, SocketChannel to, int minBytes) throws IOException {
        ByteBuffer large = requireNonNullElseGet(free.poll(), () -> ByteBuffer.allocateDirect(LARGE_BUFFER_BYTES));
        try {
            for (int count = minBytes; count >= minBytes; write(large.flip(), to)) {
                count = from.read(large.clear());
            }
        } finally {
            free.add(large);
            available.release();
        }
    }

    /** On a virtual thread, even a blocking channel may take only a part. */
    static void write(ByteBuffer bytes, SocketChannel to) throws IOException {
        while (bytes.hasRemaining()) {
            to.write(bytes);
        }
    }
}
