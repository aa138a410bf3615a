package dev.postern.courier.policy;

import dev.postern.git.CommitDiff;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;

/** Refuses a commit that changes a denied path, a gitlink or a Git LFS file, unless {@code allowPaths} lists the path. */
final class DeniedPathRule {
    private static final String LFS_ATTRIBUTE = "filter=lfs";

    private final PathPatternList allowed;
    private final Map<String, PathPatternList> deniedByRule = new LinkedHashMap<>();

    DeniedPathRule(List<String> denyPaths, PathPatternList allowed) {
        this.allowed = allowed;
        Policy.BUILT_IN.forEach(denial -> deniedByRule.put(denial.rule(), new PathPatternList(denial.paths())));
        deniedByRule.put("denyPaths", new PathPatternList(denyPaths));
    }

    void check(CommitDiff diff, LfsFiles lfs, ChangedLines lines) throws PolicyViolation, IOException {
        for (TreeDiff.Difference file : diff.differences()) {
            String where = PolicyViolation.at(file.path(), diff.commit());
            if (PathPatternList.namesGitFolder(file.path())) {
                throw new PolicyViolation(
                        "git's fsck", where, "git rejects this name, so the path must be removed from the commits");
            }
            Optional<String> rule =
                    allowed.surelyContains(file.path()) ? Optional.empty() : violatedRule(file, lfs, lines);
            if (rule.isPresent()) {
                throw new PolicyViolation(
                        rule.get(),
                        where,
                        "review the change, and to deliver it, add the path to delivery.policy.allowPaths");
            }
        }
    }

    private Optional<String> violatedRule(TreeDiff.Difference file, LfsFiles lfs, ChangedLines lines)
            throws IOException {
        for (Map.Entry<String, PathPatternList> rule : deniedByRule.entrySet()) {
            if (rule.getValue().mayContain(file.path())) {
                return Optional.of(rule.getKey());
            }
        }
        if (file.versions().anyMatch(version -> version.is(FileMode.TYPE_GITLINK))) {
            return Optional.of("a gitlink, which is a submodule or a nested repository");
        }
        boolean isAttributesFile = file.path().toLowerCase(Locale.ROOT).endsWith(Constants.DOT_GIT_ATTRIBUTES);
        if (lfs.contains(file) || (isAttributesFile && lines.anyChanged(file, line -> line.contains(LFS_ATTRIBUTE)))) {
            return Optional.of("Git LFS");
        }
        return Optional.empty();
    }
}
