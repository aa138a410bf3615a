package dev.postern.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "ab😀cd, 4, ab…", "a😀cde, 4, a😀…"})
    void cutsBetweenCharacters(String text, int limit, String expected) {
        assertThat(Text.truncate(text, limit)).isEqualTo(expected);
    }
}
