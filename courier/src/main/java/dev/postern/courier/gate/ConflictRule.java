package dev.postern.courier.gate;

import static java.util.stream.Collectors.toSet;

import dev.postern.git.ConflictMarkers;
import dev.postern.git.TreeDiff;
import dev.postern.git.Undeliverable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Refuses a conflict that the agent committed and never resolved. A manual or a test may show conflict markers on
 * purpose, so they count only if a merge brought them, or if one side of them is what the file had there before.
 */
record ConflictRule(ObjectReader reader) {
    private static final String RULE = "unresolved conflicts";

    /** In one file. Each takes a search of its earlier versions. */
    private static final int MAX_COMPARED = 100;

    /** @param exempt the paths of {@code allowPaths} */
    void check(Work work, Predicate<String> exempt) throws Violation, IOException {
        Map<String, List<ConflictMarkers.Conflict>> remaining = new HashMap<>();
        for (TreeDiff.Difference file : work.whole().differences()) {
            if (!exempt.test(file.path())) {
                List<ConflictMarkers.Conflict> conflicts =
                        ConflictMarkers.in(ConflictMarkers.text(reader, file.after()));
                if (!conflicts.isEmpty()) {
                    remaining.put(file.path(), conflicts);
                }
            }
        }
        for (Work.Step step : work.commits()) {
            Optional<String> reason = Undeliverable.reason(
                    RevCommit.parse(reader.open(step.commit()).getCachedBytes()));
            if (reason.isPresent()) {
                throw new Violation("work that is only kept", reason.get() + ", in " + Violation.name(step.commit()));
            }
            for (TreeDiff.Difference file : step.differences()) {
                if (remaining.containsKey(file.path())) {
                    check(step, file, remaining.get(file.path()));
                }
            }
        }
    }

    private void check(Work.Step step, TreeDiff.Difference file, List<ConflictMarkers.Conflict> remaining)
            throws Violation, IOException {
        List<String> earlier = new ArrayList<>();
        Set<String> known = new HashSet<>();
        for (TreeDiff.Entry before : file.before().stream()
                .filter(TreeDiff.Entry::hasContent)
                .distinct()
                .toList()) {
            earlier.add("\n" + ConflictMarkers.text(reader, before) + "\n");
            ConflictMarkers.in(earlier.getLast()).forEach(conflict -> known.add(conflict.firstLine()));
        }
        Set<String> atTip =
                remaining.stream().map(ConflictMarkers.Conflict::firstLine).collect(toSet());
        List<ConflictMarkers.Conflict> brought = ConflictMarkers.in(ConflictMarkers.text(reader, file.after())).stream()
                .filter(conflict -> atTip.contains(conflict.firstLine()) && !known.contains(conflict.firstLine()))
                .limit(MAX_COMPARED)
                .toList();
        for (ConflictMarkers.Conflict conflict : brought) {
            boolean hadOneSide = conflict.sides().stream()
                    .limit(1)
                    .anyMatch(ours ->
                            earlier.stream().anyMatch(text -> ours.isEmpty() || text.contains("\n" + ours + "\n")));
            if (hadOneSide || step.commit().getParentCount() > 1) {
                throw new Violation(RULE, Violation.at(conflict.line(), file.path(), step.commit()));
            }
        }
    }
}
