package dev.postern.supervisor.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Keeps a flood of output from filling the node's disk. Of the lines past the allowance, only the latest get through. */
final class LogRateLimiter {
    static final long BURST = 32 << 20;
    private static final long PER_MILLISECOND = 1 << 10;
    private static final long MAX_HELD = 256 << 10;

    /** What the container runtime adds to a line, and what it costs to handle one. */
    private static final int OVERHEAD = 256;

    /** How many lines are held between two looks at the clock. */
    private static final int GLANCE = 64;

    private final Consumer<String> out;
    private final LongSupplier millis;
    private final Deque<String> held = new ArrayDeque<>();
    private long heldSize;
    private long dropped;
    private long left = BURST;
    private long refilledAt;

    LogRateLimiter(Consumer<String> out, LongSupplier millis) {
        this.out = out;
        this.millis = millis;
        this.refilledAt = millis.getAsLong();
    }

    void offer(String line) {
        held.add(line);
        heldSize += size(line);
        while (heldSize > MAX_HELD && held.size() > 1) {
            heldSize -= size(held.remove());
            dropped++;
        }
        if (dropped % GLANCE == 0 || line.length() > OVERHEAD) {
            long now = millis.getAsLong();
            left = Math.min(BURST, left + (now - refilledAt) * PER_MILLISECOND);
            refilledAt = now;
        }
        if (heldSize <= left) {
            flush();
        }
    }

    void flush() {
        if (dropped > 0) {
            out.accept("[" + dropped + " lines left out: the agent printed more than the log takes]");
        }
        held.forEach(out);
        held.clear();
        left -= heldSize;
        heldSize = 0;
        dropped = 0;
    }

    private static long size(String line) {
        return (long) line.length() + OVERHEAD;
    }
}
