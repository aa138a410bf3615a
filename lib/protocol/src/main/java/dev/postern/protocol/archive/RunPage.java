package dev.postern.protocol.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list of runs.
 *
 * @param runs the newest first
 * @param next where the next page begins; null on the last
 */
public record RunPage(List<RunSummary> runs, @Nullable String next) {
    public static final int MAX_RUNS = 500;
}
