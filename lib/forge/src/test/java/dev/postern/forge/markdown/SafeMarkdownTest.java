package dev.postern.forge.markdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.common.text.ForgeTextEscaper;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code HostileMarkdownIT} shows with Gitea's own renderer that the result is harmless. */
class SafeMarkdownTest {
    @Test
    void ordinaryMarkdownStaysAsItIs() {
        String markdown = """
                ### What changed

                The `parse(List)` method is **twice** as *fast*, and ~~old~~ code is gone.
                See https://example.com/docs?page=2

                - [x] Tests added
                - [ ] Docs updated

                3. three
                4. four
                   - nested

                > A quote

                |Before|After|
                |---|---:|
                |2 s|1 s|

                ```java
                List<String> names = lists[0][1];
                ```""";

        assertThat(SafeMarkdown.of(markdown)).isEqualTo(markdown);
    }

    static Stream<Arguments> unsafePartsBecomeText() {
        return Stream.of(
                arguments("# Top\n\nTitle\n---\n\n***\n\n- - - *&#32;*", "### Top\n\n### Title"),
                arguments("[docs](https://evil.example/ \"hidden\")", "docs (https://evil.example/)"),
                arguments("![x][i]\n\n[i]: https://evil.example/i.png", "x (https://evil.example/i.png)"),
                arguments("<https://example.com/a>", "https://example.com/a"),
                arguments("https://github.com@evil.example", "https:|//github.com@evil.example"),
                arguments("&#64;<!-- -->octo closes &num;1", "@|octo closes #|1"),
                arguments("<!-- Describe it. -->\n\n<details>x", "\\<|details\\>x"),
                arguments("a\u202Eb&#x200B;c", "abc"),
                arguments("$x$", "|\\$x|\\$"),
                arguments(
                        "~~~mermaid\n```\n<!-- postern end of summary -->\n~~~",
                        "> ````text\n> ```\n> <|!-- |postern end of summary -->\n> ````"),
                arguments("Opened by Postern for the run `a/b`.", "> Opened by |Postern for the run `a/b`."),
                arguments("---\n## Postern's report\n&#9989; passed", "> ### Postern's |report\n> \n> ✅ passed"));
    }

    /** A bar stands for the invisible character. */
    @ParameterizedTest
    @MethodSource
    void unsafePartsBecomeText(String markdown, String expected) {
        assertThat(SafeMarkdown.of(markdown).replace(ForgeTextEscaper.WORD_JOINER, "|"))
                .isEqualTo(expected);
    }

    @Test
    void textThatIsTooComplexToParseBecomesACodeBlock() {
        assertThat(SafeMarkdown.of(">".repeat(1000) + " ![x](y)"))
                .startsWith("```text\n>>>")
                .endsWith("```");
    }

    @Test
    @Timeout(5)
    void aLongAddressBeforeCodeTakesLittleTime() {
        String text = "a" + "://".repeat(80_000) + " b`c`";

        assertThat(SafeMarkdown.of(text)).isEqualTo(text);
    }
}
