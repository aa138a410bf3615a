package dev.postern.planner.plan;

import com.google.re2j.PatternSyntaxException;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.validate.RegexCost;
import dev.postern.protocol.plan.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The recipe's {@code delivery.policy}, checked. */
public final class PolicyPlans {
    private static final int MAX_PATTERN_CHARS = 4096;
    private static final int MAX_PATTERN_DEPTH = 100;
    private static final int MAX_TOTAL_CHARS = 32_768;
    private static final int MAX_TOTAL_SIZE = 200_000;
    private static final int MAX_RULE_CHARS = 1000;
    private static final String PATTERNS = "delivery.policy.denyPatterns";

    private PolicyPlans() {}

    public static Policy of(DeliverySpec.@Nullable PolicySpec spec) throws Refusal {
        if (spec == null) {
            return Policy.DEFAULT;
        }
        checkPatterns(spec.denyPatterns());
        return new Policy(
                spec.maxFiles(),
                spec.maxLines(),
                pathRules("denyPaths", spec.denyPaths()),
                pathRules("allowPaths", spec.allowPaths()),
                spec.denyPatterns());
    }

    private static void checkPatterns(List<String> patterns) throws Refusal {
        long chars = 0;
        long size = 0;
        for (int i = 0; i < patterns.size(); i++) {
            String pattern = patterns.get(i);
            String field = PATTERNS + "[" + i + "]";
            String entry = "the entry " + Json.write(Text.truncate(pattern, 100)) + " of denyPatterns";
            limit(pattern.length(), field, entry, MAX_PATTERN_CHARS, "characters");
            RegexCost cost = new RegexCost(pattern);
            chars += pattern.length();
            size += cost.size();
            limit(cost.depth(), field, entry, MAX_PATTERN_DEPTH, "nested groups");
            limit(chars, field, "denyPatterns", MAX_TOTAL_CHARS, "characters in all");
            limit(
                    size,
                    field,
                    "with " + entry + ", the list",
                    MAX_TOTAL_SIZE,
                    "instructions, with each repetition written out");
            if (cost.ignoresCaseOfUnfoldable()) {
                throw new Refusal(
                        Reason.INVALID_POLICY,
                        field,
                        entry + " cannot ignore the case of U+1C80 to U+1C88: put that character or range in (?-i:…)");
            }
            try {
                com.google.re2j.Pattern.compile(pattern);
            } catch (PatternSyntaxException e) {
                throw new Refusal(
                        Reason.INVALID_POLICY, PATTERNS, entry + " is not an RE2 expression: " + e.getDescription());
            }
        }
    }

    private static void limit(long amount, String field, String what, int limit, String unit) throws Refusal {
        if (amount > limit) {
            throw Refusal.pastLimit(field, what, limit, unit);
        }
    }

    /** Git passes over a rule that can match nothing, which here would be a denial that silently does not hold. */
    private static List<String> pathRules(String field, List<String> rules) throws Refusal {
        for (String rule : rules) {
            limit(rule.length(), "delivery.policy." + field, "an entry of " + field, MAX_RULE_CHARS, "characters");
            if (rule.isBlank() || rule.matches("(?s)[#\\s].*|!?\\.\\.?/.*|.*\\p{Cc}.*|.*\\[[^\\]]*")) {
                throw new Refusal(
                        Reason.INVALID_POLICY,
                        "delivery.policy." + field,
                        "the entry " + Json.write(rule) + " of " + field
                                + " would match nothing: write one gitignore rule to an entry, such as keys/ or /flake.lock");
            }
        }
        return rules;
    }
}
