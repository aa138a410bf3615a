package dev.postern.planner.problem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectionTest {

    private static Rejection rejection(List<String> messages) {
        List<Problem> problems = messages.stream()
                .map(message -> new Problem(Reason.INVALID_FIELD, "field", message))
                .toList();
        return catchThrowableOfType(Rejection.class, () -> Rejection.throwIfAny(problems));
    }

    @Test
    void oneProblemIsItsOwnMessage() {
        assertThat(rejection(List.of("a is wrong")).explanation()).isEqualTo("a is wrong");
    }

    @Test
    void severalProblemsAreListedInOrder() {
        assertThat(rejection(List.of("a is wrong", "b is wrong")).explanation())
                .isEqualTo("there are 2 problems: (1) a is wrong; (2) b is wrong");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60, 200, 5000})
    void aStatusNeverCutsOffTheCountOfOmittedProblems(int length) {
        String explanation =
                rejection(Collections.nCopies(100_000, "x".repeat(length))).explanation();

        long listed =
                Pattern.compile("\\(\\d+\\) x").matcher(explanation).results().count();
        assertThat(Text.singleLine(explanation))
                .endsWith("; and " + (100_000 - listed) + " more, which kubectl agent lint lists");
    }
}
