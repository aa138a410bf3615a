package dev.postern.planner.validate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyRulesTest {
    private static List<Problem> problems(List<String> paths, List<String> patterns) {
        Problems problems = new Problems();
        PolicyRules.check(new DeliverySpec.PolicySpec(null, null, paths, List.of(), patterns), problems);
        return problems.toList();
    }

    static Stream<Arguments> rejects() {
        return Stream.of(
                arguments(List.of("((a{1000}){1000}){1000}"), "200,000 instructions"),
                arguments(List.of("a{1000}\\Q\\E{1000}(?i){1000}"), "200,000 instructions"),
                arguments(List.of("[+-[:alpha:]((a{1000}){1000}){1000}]"), "200,000 instructions"),
                arguments(Collections.nCopies(300, "a{1000}"), "200,000 instructions"),
                arguments(List.of("(".repeat(101) + ")".repeat(101)), "100 nested groups"),
                arguments(List.of("a".repeat(4097)), "4,096 characters"),
                arguments(Collections.nCopies(9, "a".repeat(4096)), "32,768 characters in all"),
                arguments(List.of("(?i)[\\x80-\\x{10FFFF}]"), "cannot ignore the case"),
                arguments(List.of("(?i:a|(\u1C80))"), "cannot ignore the case"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource
    void rejects(List<String> patterns, String cause) {
        assertThat(problems(List.of(), patterns))
                .map(Problem::message)
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void rejectsALongPathRule() {
        assertThat(problems(List.of("[".repeat(1_000_000)), List.of()))
                .map(Problem::message)
                .singleElement()
                .asString()
                .contains("1,000 characters");
    }

    @Test
    void acceptsRealPatterns() {
        List<String> patterns = List.of(
                "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                "(?i)(password|secret)\\s*[:=]\\s*['\"][^'\"]{8,200}",
                "(?i)todo(?-i:[\\x80-\\x{10FFFF}])",
                "(?i:a)[\\x80-\\x{10FFFF}]",
                "(?i)[\\x00-\\x{10FFFF}]\\pL[^\\x00-\\x7F]",
                ".{1000}");

        assertThat(problems(List.of(), patterns)).isEmpty();
    }

    /** If the estimate wrongly accepted a pattern that cannot be case-folded, compiling it would never return. */
    @Test
    void theEstimateIsNeverBelowWhatIsCompiled() {
        List<String> parts = List.of(
                "a",
                "(",
                ")",
                "(",
                ")",
                "(?:",
                "(?i)",
                "(?-i)",
                "(?i:",
                "(?P<n>",
                "[",
                "]",
                "[^",
                "-",
                "+",
                "*",
                "?",
                "|",
                "{7}",
                "{2,9}",
                "{5,}",
                "{0}",
                "{07}",
                "\\Q",
                "\\E",
                "\\",
                "[:alpha:]",
                "\\pL",
                "\\x{41}",
                "\\x41",
                "\\d",
                "^",
                "\u1C80",
                "\\x{2000}");
        Random random = new Random(11);
        int compiled = 0;
        for (int i = 0; i < 30_000; i++) {
            String pattern = random.ints(1 + random.nextInt(9), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(joining());
            RegexCost cost = new RegexCost(pattern);
            try {
                if (!cost.ignoresCaseOfUnfoldable()) {
                    assertThat((long) Pattern.compile(pattern).programSize())
                            .as(pattern)
                            .isLessThanOrEqualTo(cost.size() + 2);
                    compiled++;
                }
            } catch (PatternSyntaxException _) {
                // Most are not expressions.
            }
        }
        assertThat(compiled).isGreaterThan(3000);
    }
}
