package dev.postern.common.process;

/**
 * Keeps the heap near what is in use. The serial collector lets its old generation grow to the limit before it collects
 * there, and the limit must be generous enough for the worst case.
 */
public final class HeapTrimmer {
    private static final long SLACK = 10 << 20;

    private static long allowed = SLACK;

    private HeapTrimmer() {}

    /** Cheap unless it collects, so call it wherever large garbage is made. */
    public static synchronized void collectIfGrown() {
        if (inUse() > allowed) {
            Runtime.getRuntime().gc();
            long live = inUse();
            allowed = live + Math.max(SLACK, live);
        }
    }

    private static long inUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
