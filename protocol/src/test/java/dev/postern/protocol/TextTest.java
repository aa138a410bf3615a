package dev.postern.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "ab😀cd, 4, ab…", "a😀cde, 4, a😀…"})
    void cutsBetweenCharacters(String text, int limit, String expected) {
        assertThat(Text.cut(text, limit)).isEqualTo(expected);
    }

    @Test
    void masksEachLineOfASecretAlsoInsideJson() {
        Mask mask = new Mask();
        mask.add("first\"line-0001\nsecond-line-0002\n");
        mask.add("second-line-0002-and-more");
        mask.add("short");

        assertThat(mask.apply(Json.write("first\"line-0001 second-line-0002-and-more short")))
                .isEqualTo("\"*** *** short\"");
    }

    @ParameterizedTest
    @CsvSource({
        "https://github.com/acme/app.git, acme/app",
        "https://git.example.com/gitea/acme/my.app/, acme/my.app",
        "https://git.example.com/app.git,",
        "https://git.example.com/../app,",
        "https://git.example.com,"
    })
    void findsOwnerAndNameInAUrl(URI url, String expected) {
        assertThat(RepoName.of(url).map(RepoName::toString).orElse(null)).isEqualTo(expected);
    }
}
