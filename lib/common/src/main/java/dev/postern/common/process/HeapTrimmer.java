package dev.postern.common.process;

/**
 * Keeps the heap near what is in use. The serial collector lets its old generation grow to the limit before it collects
 * there, and the limit must be generous enough for the worst case.
 */
public final class HeapTrimmer {
    private static final long MIN_GROWTH_BYTES = 7 << 20;

    /** Beyond this, a heap may grow by a third and no longer double. */
private static final long MAX_DOUBLED_BYTES = 24 << 20;

private static long thresholdBytes = MIN_GROWTH_BYTES;

    private HeapTrimmer() {}

    /** Cheap unless it collects, so call it wherever large garbage is made. */
    public static synchronized void collectIfGrown() {
        if (inUse() > thresholdBytes) {
            Runtime.getRuntime().gc();
            long live = inUse();
            thresholdBytes = live + Math.max(Math.clamp(live, MIN_GROWTH_BYTES, MAX_DOUBLED_BYTES), live / 3);
        }
    }

    private static long inUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
