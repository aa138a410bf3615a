package dev.postern.courier.policy;

import static java.util.stream.Collectors.toSet;

import dev.postern.git.CommitDiff;
import dev.postern.git.ConflictMarkers;
import dev.postern.git.TreeDiff;
import dev.postern.git.UndeliverableTrailer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Refuses a conflict that the agent committed and never resolved. A manual or a test may show conflict markers on
 * purpose, so they count only with some sign that git wrote them.
 */
record ConflictRule(ObjectReader reader) {
    /** Each conflict takes a search of the earlier versions of its file. */
    private static final int MAX_CONFLICTS_PER_FILE = 100;

    /** The conflicts of all files are held in memory at once. */
    private static final long MAX_HELD_CHARS = 8 << 20;

    private static final int CONFLICT_OVERHEAD_CHARS = 100;

    /** The earlier versions of a file are all held in memory at once. */
    private static final int MAX_EARLIER_VERSIONS = 5;

    /** Git's labels for a stash, a picked or reverted commit, and a branch of the forge. */
    private static final Pattern GIT_LABEL =
            Pattern.compile("(?m)^(<+ Updated upstream|>+ (Stashed changes|(parent of )?[0-9a-f]{7,40} \\(|origin/))");

    /** @param exempt the paths of {@code allowPaths} */
    void check(CommitRange range, Predicate<String> exempt) throws PolicyViolation, IOException {
        Map<String, List<ConflictMarkers.Conflict>> remaining = remainingConflicts(range, exempt);
        Set<String> remainingTexts = remaining.values().stream()
                .flatMap(List::stream)
                .map(ConflictMarkers.Conflict::text)
                .collect(toSet());
        for (CommitDiff diff : range.commits()) {
            Optional<String> reason = UndeliverableTrailer.reason(
                    RevCommit.parse(reader.open(diff.commit()).getCachedBytes()));
            if (reason.isPresent()) {
                throw new PolicyViolation(
                        reason.get(),
                        PolicyViolation.name(diff.commit()),
                        "this commit can only be kept, so finish the work by hand");
            }
            for (TreeDiff.Difference file : remaining.isEmpty() ? List.<TreeDiff.Difference>of() : diff.differences()) {
                Set<String> inThisFile = remaining.getOrDefault(file.path(), List.of()).stream()
                        .map(ConflictMarkers.Conflict::firstLine)
                        .collect(toSet());
                // Later commits may have edited the lines between the markers, or renamed the file.
                check(
                        diff,
                        file,
                        conflictsIn(file.after()).stream()
                                .filter(conflict -> inThisFile.contains(conflict.firstLine())
                                        || remainingTexts.contains(conflict.text()))
                                .toList());
            }
        }
    }

    private Map<String, List<ConflictMarkers.Conflict>> remainingConflicts(CommitRange range, Predicate<String> exempt)
            throws PolicyViolation, IOException {
        Map<String, List<ConflictMarkers.Conflict>> remaining = new HashMap<>();
        long heldChars = 0;
        for (TreeDiff.Difference file : range.netChange().differences()) {
            List<ConflictMarkers.Conflict> conflicts = exempt.test(file.path()) ? List.of() : conflictsIn(file.after());
            heldChars += conflicts.stream()
                    .mapToLong(conflict -> conflict.text().length() + CONFLICT_OVERHEAD_CHARS)
                    .sum();
            if (heldChars > MAX_HELD_CHARS) {
                throw new PolicyViolation(
                        "unresolved conflicts",
                        "the text between conflict markers passes the limit of 8 MiB in " + file.path(),
                        "resolve them, or add the files to allowPaths");
            }
            if (!conflicts.isEmpty()) {
                remaining.put(file.path(), conflicts);
            }
        }
        return remaining;
    }

    private void check(CommitDiff diff, TreeDiff.Difference file, List<ConflictMarkers.Conflict> conflicts)
            throws PolicyViolation, IOException {
        if (conflicts.isEmpty()) {
            return;
        }
        List<String> earlier = new ArrayList<>();
        Set<String> known = new HashSet<>();
        Map<String, Long> mostBefore = new HashMap<>();
        for (TreeDiff.Entry before : earlierVersions(diff, file)) {
            earlier.add("\n" + ConflictMarkers.text(reader, before) + "\n");
            List<ConflictMarkers.Conflict> shown = ConflictMarkers.in(earlier.getLast());
            shown.forEach(conflict -> known.add(conflict.text()));
            countByLabel(shown).forEach((label, count) -> mostBefore.merge(label, count, Math::max));
        }
        // The agent may edit an example that the file already had, so a label counts only if it now occurs more often.
        Map<String, Long> now = countByLabel(conflicts);
        for (ConflictMarkers.Conflict conflict : conflicts.stream()
                .filter(each -> !known.contains(each.text()))
                .filter(each -> now.getOrDefault(each.firstLine(), 0L) > mostBefore.getOrDefault(each.firstLine(), 0L))
                .limit(MAX_CONFLICTS_PER_FILE)
                .toList()) {
            // Git puts the paths into its labels if one side renamed the file.
            boolean renamed = conflict.text().endsWith(":" + file.path())
                    || conflict.firstLine().contains("< HEAD:");
            if (diff.commit().getParentCount() > 1
                    || renamed
                    || earlier.stream().anyMatch(text -> wasWrittenByGit(text, conflict))) {
                throw new PolicyViolation(
                        "unresolved conflicts",
                        PolicyViolation.at(conflict.line(), file.path(), diff.commit()),
                        "resolve them by hand, or retry the run");
            }
        }
    }

    private static Map<String, Long> countByLabel(List<ConflictMarkers.Conflict> conflicts) {
        return conflicts.stream()
                .collect(Collectors.groupingBy(ConflictMarkers.Conflict::firstLine, Collectors.counting()));
    }

    /** Git wrote the conflict if it has one of git's labels, or if its first side is what the file had before. */
    private static boolean wasWrittenByGit(String earlier, ConflictMarkers.Conflict conflict) {
        return GIT_LABEL.matcher(conflict.text()).find()
                || conflict.sides().stream()
                        .limit(1)
                        .anyMatch(ours -> ours.isEmpty() || earlier.contains("\n" + ours + "\n"));
    }

    /**
     * For a new file, returns some of the files that the same commit deletes, since one of them may have been renamed
     * to it.
     */
    private static List<TreeDiff.Entry> earlierVersions(CommitDiff diff, TreeDiff.Difference file) {
        boolean isNew = file.before().stream().noneMatch(TreeDiff.Entry::hasContent);
        return (isNew
                        ? diff.differences().stream()
                                .filter(other -> !other.after().hasContent())
                        : Stream.of(file))
                .flatMap(difference -> difference.before().stream())
                .filter(TreeDiff.Entry::hasContent)
                .distinct()
                .limit(MAX_EARLIER_VERSIONS)
                .toList();
    }

    private List<ConflictMarkers.Conflict> conflictsIn(TreeDiff.Entry file) throws IOException {
        return ConflictMarkers.in(ConflictMarkers.text(reader, file));
    }
}
