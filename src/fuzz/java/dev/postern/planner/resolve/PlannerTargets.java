package dev.postern.planner.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.planner.field.GitNames;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

public final class PlannerTargets {
    private PlannerTargets() {}

    @Fuzz("Fix {title} in {a.b} ${c} `{d}` {summary}")
    public static void placeholders(String input) {
        Placeholders.fill(input, Map.of("title", "$1 \\ {title}" + input), UnaryOperator.identity(), 1 << 20);
        Placeholders.unfilledOutsideCode(input, Set.of());
    }

    @Fuzz({"agents/a.b-é", "a.lock/@{b"})
    public static void gitNames(String input) {
        if (GitNames.isValid(input)) {
            assertThat(input).doesNotStartWith("-").doesNotContain("..", " ", "\n", ":");
        }
    }
}
