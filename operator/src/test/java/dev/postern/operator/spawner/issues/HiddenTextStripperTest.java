package dev.postern.operator.spawner.issues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenTextStripperTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a<!-- evil -->b",
                "<!--\r\nevil\r\n\r\nevil\r\n-->\r\nab",
                "ab\n\n<!-- evil",
                "ab\n\n[//]: # (evil)",
                "a<?evil?>b",
                "a<x title='>evil'>b",
                "a![evil](pixel.png)b",
                "ab\n\n[evil]: https://example.com/evil",
                "a\u200b\u202e\udb40\udc45\ufe0fb"
            })
    void removesHiddenText(String body) {
        assertThat(HiddenTextStripper.markdown(body)).isEqualTo("ab");
    }

    @Test
    void removesTableCellsThatHaveNoColumn() {
        assertThat(HiddenTextStripper.markdown(
                        "| a | b |\n|---|---|\n| 1 | x \\| y | evil |\n1 | 2 | evil\n| | | evil\n| 1 |"))
                .isEqualTo("| a | b |\n|---|---|\n| 1 | x \\| y |\n1 | 2 |\n| | |\n| 1 |");
        assertThat(HiddenTextStripper.markdown("a | b\n-|-\n` | <!-- evil --> `"))
                .doesNotContain("evil");
    }

    @Test
    void refusesATableOfMillionsOfCells() {
        assertThatThrownBy(() -> HiddenTextStripper.markdown(
                        "a|".repeat(5000) + "\n" + "-|".repeat(5000) + "\n" + "a|\n".repeat(5000)))
                .hasMessageContaining("table cells");
    }

    @Test
    void keepsTheVisibleTextAroundHiddenText() {
        assertThat(HiddenTextStripper.markdown("<div title=evil>a<!--\n\nevil\n\n--></div>"))
                .isEqualTo("a");
        assertThat(HiddenTextStripper.markdown("[a](https://example.com \"evil\")"))
                .isEqualTo("[a](https://example.com)");
        assertThat(HiddenTextStripper.markdown("```sh evil\nls\n```")).isEqualTo("```sh\nls\n```");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Use `<!-- this -->` 😀",
                "```xml\n<!-- shown -->\n```",
                "See [docs].\n\n[docs]: https://example.com"
            })
    void keepsCodeAndUsedLinkDefinitions(String body) {
        assertThat(HiddenTextStripper.markdown(body)).isEqualTo(body);
    }
}
