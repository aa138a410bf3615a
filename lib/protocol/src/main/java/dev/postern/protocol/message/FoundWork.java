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
 * @param edits one more commit on that line, of what the agent left uncommitted; null if it left nothing there
 * @param others everything else, which is kept and named but not delivered
 */
public record FoundWork(
        @Nullable WorkLine commits, @Nullable WorkLine edits, List<WorkLine> others) {
    public static final FoundWork NONE = new FoundWork(null, null, List.of());

    /** The most important first. */
    public List<WorkLine> lines() {
        return Stream.concat(Stream.concat(Stream.ofNullable(commits), Stream.ofNullable(edits)), others.stream())
                .toList();
    }

    /** Those of the lines that have a bundle. */
    public Set<String> tips() {
        return lines().stream().flatMap(line -> Stream.ofNullable(line.tip())).collect(toSet());
    }
}
