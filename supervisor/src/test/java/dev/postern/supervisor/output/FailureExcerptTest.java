package dev.postern.supervisor.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.secrets.SecretMasker;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureExcerptTest {
    private final SecretMasker masker = new SecretMasker();
    private final FailureExcerpt excerpt = new FailureExcerpt(masker);

    private void addMany(String line) {
        IntStream.range(0, 5000).forEach(number -> excerpt.add(line.formatted(number)));
    }

    @Test
    void aFailureAmongThousandsOfPassingTestsIsKeptWithItsDetailsAndTheEnd() {
        addMany("ok %d - reports an error for bad input");
        List.of("\u001b[31mnot ok 5001 - greets\u001b[0m", "  expected: Hello", "  actual: Helo")
                .forEach(excerpt::add);
        addMany("✔ handles failure %d");
        excerpt.add("# tests 10001");

        assertThat(excerpt.text())
                .contains("not ok 5001 - greets\n  expected: Hello\n  actual: Helo\n", "[…]")
                .endsWith("# tests 10001")
                .hasSizeLessThan(5000);
        assertThat(excerpt.firstError()).contains("not ok 5001 - greets");
    }

    @Test
    void ofManyErrorsTheFirstAndTheLastAreKept() {
        addMany("a.c:%d: error: unknown type");
        addMany("cleaning up %d");

        assertThat(excerpt.text())
                .contains("a.c:0:", "a.c:4999:", "cleaning up 4999")
                .hasSizeLessThan(9100);
    }

    @Test
    void shortOutputIsKeptWholeAndItsLastLineExplainsIt() {
        List.of("one", "", "two", "").forEach(excerpt::add);

        assertThat(excerpt.text()).isEqualTo("one\n\ntwo");
        assertThat(excerpt.firstError()).contains("two");
    }

    @Test
    void aSecretIsMaskedAlsoWhereALineIsCutOrAControlCharacterSplitsIt() {
        masker.add("the-registry-password");
        excerpt.add("x".repeat(385) + "the-registry-password" + "y".repeat(100));
        excerpt.add("the-registry\u0001-password");

        assertThat(excerpt.text()).doesNotContain("registry").endsWith("***");
    }
}
