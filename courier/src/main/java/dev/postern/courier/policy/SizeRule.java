package dev.postern.courier.policy;

import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.plan.Policy;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** Refuses a pull request that exceeds the recipe's {@code maxFiles} or {@code maxLines}. */
record SizeRule(Policy policy) {
    void check(ChangeSummary change, RevCommit tip, String subject) throws PolicyViolation {
        check("maxFiles", policy.maxFiles(), change.files(), "files", tip, subject);
        check("maxLines", policy.maxLines(), (long) change.additions() + change.deletions(), "lines", tip, subject);
    }

    private static void check(
            String field, @Nullable Integer limit, long actual, String unit, RevCommit tip, String subject)
            throws PolicyViolation {
        if (limit != null && actual > limit) {
            throw new PolicyViolation(
                    field + " " + limit,
                    subject + " at " + PolicyViolation.name(tip) + " changes " + actual + " " + unit,
                    "to deliver it, raise delivery.policy." + field);
        }
    }
}
