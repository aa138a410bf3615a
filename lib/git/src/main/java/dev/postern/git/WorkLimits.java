package dev.postern.git;

import java.io.IOException;

/**
 * How much one run may deliver. Each limit is well above real work, and keeps a crafted bundle within the courier's
 * time and memory.
 */
public final class WorkLimits {
    public static final long BUNDLE_BYTES = 256L << 20;
    public static final int OBJECTS = 100_000;

    /** GitHub refuses a larger file too. */
    public static final long FILE_BYTES = 100L << 20;

    /** For what is held in memory whole: a commit, a tree, either side of a delta, or a file in a diff. */
    public static final int IN_MEMORY_BYTES = 8 << 20;

    /** For all objects of a bundle when inflated, and for all versions of the changed files. */
    public static final long CONTENT_BYTES = 1L << 30;

    public static final int COMMITS = 5_000;

    /** Summed over all commits. */
    public static final int CHANGED_PATHS = 100_000;

    /** All entries, changed or not, of the folders that contain a change, summed over all commits. */
    public static final int TREE_ENTRIES = 5_000_000;

    /** Candidate matches for credential patterns. Each costs one run of a pattern, and ordinary code has few. */
    public static final int CANDIDATE_MATCHES = 100_000;

    public static final int PATH_BYTES = 1024;

    private WorkLimits() {}

    public static void check(long amount, long limit, String what) throws Exceeded {
        if (amount > limit) {
            throw new Exceeded(what + " exceeds the limit of " + limit);
        }
    }

    public static void checkBytes(long amount, long limit, String what) throws Exceeded {
        if (amount > limit) {
            throw new Exceeded(what + " exceeds the limit of "
                    + (limit % (1 << 20) == 0 ? (limit >> 20) + " MiB" : (limit >> 10) + " KiB"));
        }
    }

    /** This is an {@code IOException}, so that a stream can throw it through JGit. */
    public static final class Exceeded extends IOException {
        Exceeded(String message) {
            super(message);
        }
    }
}
