package dev.postern.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @Test
    void escapesWhatCouldControlATerminal() {
        assertThat(Text.escapeControls("\u001b[2J a\tb\n\r\u009b\u202e\u2066é"))
                .isEqualTo("\\u001b[2J a\tb\n\\u000d\\u009b\\u202e\\u2066é");
    }

    @ParameterizedTest
    @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "ab😀cd, 4, ab…", "a😀cde, 4, a😀…"})
    void cutsBetweenCharacters(String text, int limit, String expected) {
        assertThat(Text.truncate(text, limit)).isEqualTo(expected);
    }
}
