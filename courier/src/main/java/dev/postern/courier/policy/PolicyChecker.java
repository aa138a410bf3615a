package dev.postern.courier.policy;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.text.Text;
import dev.postern.git.CommitDiff;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;

/** Every rule, over everything that a delivery would publish. */
public final class PolicyChecker {
    private static final Pattern LFS_ATTRIBUTE = Pattern.compile("filter=lfs");

    private final Repository repository;
    private final Policy policy;
    private final SecretRule secrets;
    private final PathPatternList allowed;
    private final List<com.google.re2j.Pattern> patterns;
    private final Map<String, PathPatternList> denied = new LinkedHashMap<>();

    /** @param runSecrets the values of the run's own secrets, which no setting lets through */
    public PolicyChecker(Repository repository, Policy policy, List<SecretFormat> runSecrets) {
        this.repository = repository;
        this.policy = policy;
        this.patterns = policy.denyPatterns().stream()
                .map(com.google.re2j.Pattern::compile)
                .toList();
        this.allowed = new PathPatternList(policy.allowPaths());
        this.secrets = new SecretRule(runSecrets, allowed);
        Policy.BUILT_IN.forEach(denial -> denied.put(denial.rule(), new PathPatternList(denial.paths())));
        denied.put("denyPaths", new PathPatternList(policy.denyPaths()));
    }

    /** @param texts what is published beside the commits, by a name for each */
    public ChangeSummary check(CommitRange range, String branch, Map<String, String> texts)
            throws RunFailure, IOException {
        checkSecrets(range, texts);
        try (ObjectReader reader = repository.newObjectReader()) {
            new ConflictRule(reader).check(range, allowed::surelyContains);
            LfsFiles lfs = new LfsFiles(reader, range.start());
            for (CommitDiff step : range.steps()) {
                for (TreeDiff.Difference difference : step.differences()) {
                    checkPath(difference, step.commit(), lfs, new ChangedLines(reader));
                }
                checkPatterns(step, new ChangedLines(reader));
            }
            return checkSize(PullRequestSize.of(repository, range, branch), range);
        }
    }

    /** The one rule that also holds for work that is only kept. */
    public void checkSecrets(CommitRange range, Map<String, String> texts) throws PolicyViolation, IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            secrets.check(reader, range, range.commits(), texts);
        }
    }

    /** For the text as it will be sent, in which formatting may have joined what was apart. */
    public void checkText(CommitRange range, String name, String text) throws PolicyViolation, IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            secrets.check(reader, range, List.of(), Map.of(name, text));
        }
    }

    /** What must change in these before they may be kept. */
    public SecretRedaction redaction(Collection<CommitRange> lines) throws IOException {
        List<SecretRule.Finding> findings = new ArrayList<>();
        try (ObjectReader reader = repository.newObjectReader()) {
            for (CommitRange range : lines) {
                findings.addAll(secrets.find(reader, range, range.commits(), Map.of()));
            }
        }
        return new SecretRedaction(repository, findings);
    }

    public String redact(String text) {
        return secrets.redact(text);
    }

    private void checkPath(TreeDiff.Difference difference, RevCommit commit, LfsFiles lfs, ChangedLines lines)
            throws PolicyViolation, IOException {
        String path = difference.path();
        String where = PolicyViolation.at(path, commit);
        if (PathPatternList.namesGitFolder(path)) {
            throw new PolicyViolation("git's fsck", where);
        }
        if (allowed.surelyContains(path)) {
            return;
        }
        for (Map.Entry<String, PathPatternList> rule : denied.entrySet()) {
            if (rule.getValue().mayContain(path)) {
                throw new PolicyViolation(rule.getKey(), where);
            }
        }
        if (difference.versions().anyMatch(version -> version.is(FileMode.TYPE_GITLINK))) {
            throw new PolicyViolation("a gitlink, which is a submodule or a nested repository", where);
        }
        boolean attributes = path.toLowerCase(Locale.ROOT).endsWith(Constants.DOT_GIT_ATTRIBUTES);
        if (lfs.contains(difference) || (attributes && lines.anyChanged(difference, LFS_ATTRIBUTE.asPredicate()))) {
            throw new PolicyViolation("Git LFS", where);
        }
    }

    private void checkPatterns(CommitDiff step, ChangedLines lines) throws PolicyViolation, IOException {
        List<TreeDiff.Difference> changed = patterns.isEmpty() ? List.of() : withoutMoves(step.differences());
        for (com.google.re2j.Pattern pattern : patterns) {
            for (TreeDiff.Difference difference : changed) {
                if (lines.anyChanged(difference, line -> pattern.matcher(line).find())) {
                    throw new PolicyViolation(
                            "denyPatterns " + Text.truncate(pattern.pattern(), 100),
                            PolicyViolation.at(difference.path(), step.commit()));
                }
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

    private ChangeSummary checkSize(ChangeSummary change, CommitRange range) throws PolicyViolation {
        String where = "the pull request at " + PolicyViolation.name(range.tip()) + " changes ";
        if (policy.maxFiles() != null && change.files() > policy.maxFiles()) {
            throw new PolicyViolation("maxFiles " + policy.maxFiles(), where + change.files() + " files");
        }
        long lines = (long) change.additions() + change.deletions();
        if (policy.maxLines() != null && lines > policy.maxLines()) {
            throw new PolicyViolation("maxLines " + policy.maxLines(), where + lines + " lines");
        }
        return change;
    }
}
