package dev.postern.courier.policy;

import static java.util.stream.Collectors.toSet;

import com.google.re2j.Pattern;
import dev.postern.common.text.Text;
import dev.postern.git.CommitDiff;
import dev.postern.git.TreeDiff;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.revwalk.RevCommit;

/** Refuses a commit that adds or deletes a line which matches one of the recipe's {@code denyPatterns}. */
final class DeniedPatternRule {
    private static final int MAX_QUOTED_CHARS = 100;

    private final List<Pattern> patterns;

    DeniedPatternRule(List<String> denyPatterns) {
        this.patterns = denyPatterns.stream().map(Pattern::compile).toList();
    }

    void check(CommitDiff diff, ChangedLines lines) throws PolicyViolation, IOException {
        if (patterns.isEmpty()) {
            return;
        }
        for (TreeDiff.Difference file : withoutMoves(diff.differences())) {
            // One pass with all patterns clears nearly every file, so that it is not diffed again for each pattern.
            if (lines.anyChanged(
                    file,
                    line -> patterns.stream()
                            .anyMatch(pattern -> pattern.matcher(line).find()))) {
                checkEachPattern(file, diff.commit(), lines);
            }
        }
    }

    private void checkEachPattern(TreeDiff.Difference file, RevCommit commit, ChangedLines lines)
            throws PolicyViolation, IOException {
        for (Pattern pattern : patterns) {
            if (lines.anyChanged(file, line -> pattern.matcher(line).find())) {
                throw new PolicyViolation(
                        "denyPatterns " + Text.truncate(pattern.pattern(), MAX_QUOTED_CHARS),
                        PolicyViolation.at(file.path(), commit),
                        "to deliver it, narrow or remove the pattern in delivery.policy.denyPatterns");
            }
        }
    }

    /** A file that only moved changes no line. */
    private static List<TreeDiff.Difference> withoutMoves(List<TreeDiff.Difference> differences) {
        Set<TreeDiff.Entry> gone = differences.stream()
                .filter(difference -> !difference.after().hasContent())
                .map(difference -> difference.before().getFirst())
                .collect(toSet());
        Set<TreeDiff.Entry> moved = differences.stream()
                .filter(difference -> !difference.before().getFirst().hasContent())
                .map(TreeDiff.Difference::after)
                .filter(gone::contains)
                .collect(toSet());
        return differences.stream()
                .filter(difference -> !difference
                        .versions()
                        .filter(TreeDiff.Entry::hasContent)
                        .allMatch(moved::contains))
                .toList();
    }
}
