package dev.postern.planner.validate;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import java.util.List;
import java.util.Optional;

/** Rejects a {@code delivery.policy} that would not apply as it is written, or that would cost too much to apply. */
final class PolicyRules {
    private static final int MAX_PATTERN_CHARS = 4096;
    private static final int MAX_PATTERN_DEPTH = 100;
    private static final int MAX_TOTAL_CHARS = 32_768;
    private static final int MAX_TOTAL_INSTRUCTIONS = 200_000;
    private static final int MAX_RULE_CHARS = 1000;

    private PolicyRules() {}

    static void check(DeliverySpec.PolicySpec policy, Problems problems) {
        checkPatterns(policy.denyPatterns(), problems);
        checkPathRules("denyPaths", policy.denyPaths(), problems);
        checkPathRules("allowPaths", policy.allowPaths(), problems);
    }

    /** It stops at a limit on the whole list, since those limits bound the work of compiling the patterns. */
    private static void checkPatterns(List<String> patterns, Problems problems) {
        long chars = 0;
        long instructions = 0;
        for (ListEntry<String> entry : ListEntry.of("delivery.policy.denyPatterns", patterns)) {
            String pattern = entry.value();
            if (pattern.length() > MAX_PATTERN_CHARS) {
                problems.add(Problem.limitExceeded(entry.field(), describe(pattern), MAX_PATTERN_CHARS, "characters"));
                continue;
            }
            RegexCost cost = new RegexCost(pattern);
            chars += pattern.length();
            instructions += cost.size();
            if (chars > MAX_TOTAL_CHARS) {
                problems.add(
                        Problem.limitExceeded(entry.field(), "denyPatterns", MAX_TOTAL_CHARS, "characters in all"));
                return;
            }
            if (instructions > MAX_TOTAL_INSTRUCTIONS) {
                problems.add(Problem.limitExceeded(
                        entry.field(),
                        "with " + describe(pattern) + ", the list",
                        MAX_TOTAL_INSTRUCTIONS,
                        "instructions, with each repetition written out"));
                return;
            }
            checkCompiles(entry, cost).ifPresent(problems::add);
        }
    }

    private static Optional<Problem> checkCompiles(ListEntry<String> entry, RegexCost cost) {
        String subject = describe(entry.value());
        if (cost.depth() > MAX_PATTERN_DEPTH) {
            return Optional.of(Problem.limitExceeded(entry.field(), subject, MAX_PATTERN_DEPTH, "nested groups"));
        }
        if (cost.ignoresCaseOfUnfoldable()) {
            return Optional.of(new Problem(
                    Reason.INVALID_POLICY,
                    entry.field(),
                    subject + " cannot ignore the case of U+1C80 to U+1C88: put that character or range in (?-i:…)"));
        }
        try {
            Pattern.compile(entry.value());
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of(new Problem(
                    Reason.INVALID_POLICY,
                    entry.field(),
                    subject + " is not an RE2 expression: " + e.getDescription()));
        }
    }

    private static String describe(String pattern) {
        return "the entry " + Problem.quoted(pattern) + " of denyPatterns";
    }

    /** Git ignores a rule that can match nothing. In a policy, that would be a denial that silently does not apply. */
    private static void checkPathRules(String list, List<String> rules, Problems problems) {
        for (ListEntry<String> entry : ListEntry.of("delivery.policy." + list, rules)) {
            String rule = entry.value();
            if (rule.length() > MAX_RULE_CHARS) {
                problems.add(Problem.limitExceeded(entry.field(), "an entry of " + list, MAX_RULE_CHARS, "characters"));
            } else if (rule.isBlank() || rule.matches("(?s)[#\\s].*|!?\\.\\.?/.*|.*\\p{Cc}.*|.*\\[[^\\]]*")) {
                problems.add(
                        Reason.INVALID_POLICY,
                        entry.field(),
                        "the entry " + Json.write(rule) + " of " + list
                                + " would match nothing: write one gitignore rule in each entry, such as keys/ or /flake.lock");
            }
        }
    }
}
