package dev.postern.protocol.message;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the agent did, as lines of work whose bundles are in the outbox.
 *
 * @param commits the line that is meant for the pull request; null if there is none
 * @param edits a commit on top of that line with what the agent left uncommitted; null if there are no such edits
 * @param others everything else, which is kept and named but not delivered
 */
public record FoundWork(
        @Nullable WorkLine commits, @Nullable WorkLine edits, List<WorkLine> others) {
    public static final FoundWork NONE = new FoundWork(null, null, List.of());

    public FoundWork withEdits(WorkLine line) {
        return new FoundWork(commits, line, others);
    }

    public FoundWork withOther(WorkLine line) {
        return new FoundWork(
                commits, edits, Stream.concat(others.stream(), Stream.of(line)).toList());
    }

    /** Returns all lines, the most important first. */
    public List<WorkLine> lines() {
        return Stream.concat(Stream.concat(Stream.ofNullable(commits), Stream.ofNullable(edits)), others.stream())
                .toList();
    }

    /** Returns the tips of the lines that have a bundle. */
    public Set<String> tips() {
        return lines().stream().flatMap(line -> Stream.ofNullable(line.tip())).collect(toSet());
    }
}
