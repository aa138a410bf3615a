package dev.postern.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeTextEscaperTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ping @octo",
                "_@acme/team_",
                "fixes #12",
                "closes acme/app#3",
                "fixes GH-4",
                "closes !7",
                "fixes https://github.com/acme/app/issues/5"
            })
    void breaksMentionsAndReferencesInvisibly(String text) {
        String inert = ForgeTextEscaper.escapeReferences(text);

        assertThat(inert).doesNotContainPattern("@\\w|[#!]\\d|GH-\\d|issues/\\d");
        assertThat(inert.replace("\u2060", "")).isEqualTo(text);
    }

    @Test
    void leavesOtherTextAsTyped() {
        String text = "Fix $(id) $$ \"a\" 'b'\n😀 me@example.com C# #tag";

        assertThat(ForgeTextEscaper.escapeReferences(text)).isEqualTo(text);
    }

    @Test
    void aValueCannotUseMarkdownToRebuildAMentionOrHideText() {
        assertThat(ForgeTextEscaper.escapeMarkdown("&#64;a @*b* <!-- ![x](y) snake_case `c`"))
                .isEqualTo("\\&#\u206064;a @\\*b\\* \\<\u2060!-- !\\[x]\u2060(y) snake_case \\`c\\`");
    }

    @Test
    void wrapsLongLinesAtSpaces() {
        String text = "word ".repeat(100).strip();

        String block = ForgeTextEscaper.codeBlock(text, 1000);

        assertThat(block.lines()).allMatch(line -> line.length() <= 100);
        assertThat(block.replace('\n', ' ')).contains(text);
    }

    @Property(seed = "2", tries = 500)
    void nothingLeavesTheBlockOrItsLimit(
            @ForAll @net.jqwik.api.constraints.Chars({'`', '\n', '\r', '\0', ' ', '@', 'a', '#', '1'}) String text) {
        String block = ForgeTextEscaper.codeBlock(text, 100);

        assertThat(block).hasSizeLessThanOrEqualTo(100).startsWith("```text\n").endsWith("\n```\n");
        assertThat(block.substring(3, block.length() - 4)).doesNotContain("```", "#1", " @a");
    }
}
