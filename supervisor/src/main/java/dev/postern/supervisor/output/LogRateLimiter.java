package dev.postern.supervisor.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Keeps a flood of output from filling the node's disk. Of the lines that exceed the rate, only the most recent are kept. */
final class LogRateLimiter {
    static final long BURST_BYTES = 32 << 20;
    private static final long BYTES_PER_MILLISECOND = 1 << 10;
    private static final long MAX_BUFFERED_BYTES = 256 << 10;

    /** What the container runtime adds to a line, and what it costs to handle one. */
    private static final int LINE_OVERHEAD_BYTES = 256;

    /** During a flood, reading the clock for every line would cost too much. */
    private static final int LINES_PER_CLOCK_READ = 64;

    private final Consumer<String> out;
    private final LongSupplier millis;
    private final Deque<String> buffer = new ArrayDeque<>();
    private long bufferedBytes;
    private long dropped;
    private long availableBytes = BURST_BYTES;
    private long refilledAt;

    LogRateLimiter(Consumer<String> out, LongSupplier millis) {
        this.out = out;
        this.millis = millis;
        this.refilledAt = millis.getAsLong();
    }

    void offer(String line) {
        buffer.add(line);
        bufferedBytes += size(line);
        while (bufferedBytes > MAX_BUFFERED_BYTES && buffer.size() > 1) {
            bufferedBytes -= size(buffer.remove());
            dropped++;
        }
        if (dropped % LINES_PER_CLOCK_READ == 0 || line.length() > LINE_OVERHEAD_BYTES) {
            long now = millis.getAsLong();
            availableBytes = Math.min(BURST_BYTES, availableBytes + (now - refilledAt) * BYTES_PER_MILLISECOND);
            refilledAt = now;
        }
        if (bufferedBytes <= availableBytes) {
            flush();
        }
    }

    void flush() {
        if (dropped > 0) {
            out.accept("[" + dropped + " lines left out: the agent's output exceeded the log's rate limit]");
        }
        buffer.forEach(out);
        buffer.clear();
        availableBytes -= bufferedBytes;
        bufferedBytes = 0;
        dropped = 0;
    }

    private static long size(String line) {
        return (long) line.length() + LINE_OVERHEAD_BYTES;
    }
}
