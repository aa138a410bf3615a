package dev.postern.courier.policy;

import dev.postern.common.secrets.SecretFormat;
import dev.postern.git.CommitDiff;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;

/** Checks every commit that a delivery would push against the policy. Each rule is a class of this package. */
public final class PolicyChecker {
    private final Repository repository;
    private final PathPatternList allowed;
    private final SecretRule secrets;
    private final DeniedPathRule deniedPaths;
    private final DeniedPatternRule deniedPatterns;
    private final SizeRule size;
    private final boolean foreign;

    /**
     * @param foreign whether the branch is that of a person's pull request, whose earlier changes do not count towards the size
     * @param runSecrets the values of the run's own secrets, which no setting can allow
     */
    public PolicyChecker(Repository repository, Policy policy, boolean foreign, List<SecretFormat> runSecrets) {
        this.foreign = foreign;
        this.repository = repository;
        this.allowed = new PathPatternList(policy.allowPaths());
        this.secrets = new SecretRule(runSecrets, allowed);
        this.deniedPaths = new DeniedPathRule(policy.denyPaths(), allowed);
        this.deniedPatterns = new DeniedPatternRule(policy.denyPatterns());
        this.size = new SizeRule(policy);
    }

    /**
     * Returns the size of the pull request, or throws for the first rule that the commits violate.
     *
     * @param texts the texts that are published with the commits, by the name that a violation gives each
     */
    public ChangeSummary check(CommitRange range, String branch, Map<String, String> texts)
            throws PolicyViolation, IOException {
        checkSecrets(range, texts);
        try (ObjectReader reader = repository.newObjectReader()) {
            new ConflictRule(reader).check(range, allowed::surelyContains);
            LfsFiles lfs = new LfsFiles(reader, range.start());
            ChangedLines lines = new ChangedLines(reader);
            for (CommitDiff diff : range.allDiffs()) {
                deniedPaths.check(diff, lfs, lines);
                deniedPatterns.check(diff, lines);
            }
        }
        ChangeSummary change = PullRequestSize.of(repository, range, branch);
        size.check(
                foreign ? PullRequestSize.ofRun(repository, range, branch) : change,
                range.tip(),
                foreign ? "the run's work" : "the pull request");
        return change;
    }

    /** This is the only rule that also applies to work that is kept and not delivered. */
    public void checkSecrets(CommitRange range, Map<String, String> texts) throws PolicyViolation, IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            secrets.check(reader, range, range.commits(), texts);
        }
    }

    /** Checks a text in its final form, since formatting may have joined the parts of a credential. */
    public void checkText(CommitRange range, String name, String text) throws PolicyViolation, IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            secrets.check(reader, range, List.of(), Map.of(name, text));
        }
    }

    /** Finds the credentials that must be redacted before these lines of work may be kept. */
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
}
