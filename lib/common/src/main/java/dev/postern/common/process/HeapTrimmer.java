package dev.postern.common.process;

/**
 * Keeps the heap near what is in use. The serial collector lets its old generation grow to the limit before it collects
 * there, and the limit must be generous enough for the worst case.
 */
public final class HeapTrimmer {
    public static final HeapTrimmer SUPERVISOR = new HeapTrimmer(7 << 20);
    public static final HeapTrimmer OPERATOR = new HeapTrimmer(24 << 20);

    private final long minGrowthBytes;
    private long liveBytes;

    /** @param minGrowthBytes about twice the program's young generation, whose garbage counts as growth too */
    private HeapTrimmer(long minGrowthBytes) {
        this.minGrowthBytes = minGrowthBytes;
    }

    /** Cheap unless it collects, so call it wherever large garbage is made. */
    public synchronized void collectIfGrown() {
        if (inUse() > liveBytes + Math.max(minGrowthBytes, liveBytes / 3)) {
            Runtime.getRuntime().gc();
            liveBytes = inUse();
        }
    }

    private static long inUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
