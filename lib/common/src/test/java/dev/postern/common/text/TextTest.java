package dev.postern.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.secrets.SecretMasker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "ab😀cd, 4, ab…", "a😀cde, 4, a😀…"})
    void cutsBetweenCharacters(String text, int limit, String expected) {
        assertThat(Text.truncate(text, limit)).isEqualTo(expected);
    }

    @Test
    void masksEachLineOfASecretAlsoInsideJson() {
        SecretMasker masker = new SecretMasker();
        masker.add("first\"line-0001\nsecond-line-0002\n");
        masker.add("second-line-0002-and-more");
        masker.add("short");

        assertThat(masker.apply(Json.write("first\"line-0001 second-line-0002-and-more short")))
                .isEqualTo("\"*** *** short\"");
    }
}
