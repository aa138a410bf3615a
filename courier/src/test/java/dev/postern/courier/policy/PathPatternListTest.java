package dev.postern.courier.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathPatternListTest {
    @Provide
    Arbitrary<String> rules() {
        Arbitrary<String> segments = Arbitraries.of("a", "b", "a.x", "*", "*.x", "**", "?", "[ab]")
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(parts -> String.join("/", parts));
        return Combinators.combine(Arbitraries.of("", "/"), segments).as(String::concat);
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of("a", "b", "a.x", "cc")
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(parts -> String.join("/", parts));
    }

    @Property(seed = "8", tries = 400)
    void deniesAllThatGitWouldIgnoreInAnyLetterCase(@ForAll("rules") String rule, @ForAll("paths") String path) {
        String git = Command.sh(
                Path.of("/"),
                "cd $(mktemp -d); git init -q --template=; echo '%s' > .gitignore; git check-ignore '%s' || true; rm -r $PWD"
                        .formatted(rule, path));

        assertThat(new PathPatternList(List.of(rule)).mayContain(path.toUpperCase(Locale.ROOT)))
                .isEqualTo(!git.isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keys/a\nb.pem",
                "keys/\u2028.pem",
                "ke\u200dys/a.pem",
                "keys./a.pem ",
                "keys./a.pem",
                "keys../a.pem",
                "keys\\a.pem",
                "\u212Aeys/a.pem"
            })
    void spellingsOfOtherFileSystemsAreMatchedToo(String path) {
        assertThat(new PathPatternList(List.of("keys/*.pem")).mayContain(path)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {".git./config", "sub/.git./config"})
    void aGitFolderWithAFinalDotIsRecognizedAtAnyDepth(String path) {
        assertThat(PathPatternList.namesGitFolder(path)).isTrue();
    }
}
