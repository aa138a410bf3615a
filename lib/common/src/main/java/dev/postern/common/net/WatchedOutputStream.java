package dev.postern.common.net;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Limits the time of each write, which neither a socket nor HttpURLConnection can do. */
final class WatchedOutputStream extends FilterOutputStream {
    private final AtomicLong writes = new AtomicLong();
    private final Thread watchdog;

    /** @param abort makes the blocked write fail */
    WatchedOutputStream(OutputStream out, Duration timeout, Runnable abort) {
        super(out);
        watchdog = Thread.ofPlatform().daemon().name("write-timeout").start(() -> {
            try {
                for (long seen = -1; seen != writes.get(); Thread.sleep(timeout)) {
                    seen = writes.get();
                }
                abort.run();
            } catch (InterruptedException _) {
                // The stream was closed in time.
            }
        });
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        writes.incrementAndGet();
        out.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        try {
            super.close();
        } finally {
            watchdog.interrupt();
        }
    }
}
