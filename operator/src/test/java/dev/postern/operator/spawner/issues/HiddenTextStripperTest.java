package dev.postern.operator.spawner.issues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
                "ab\n\n[evil]: https://example.com/evil",
                "a\u200b\u202e\udb40\udc45\ufe0fb"
            })
    void removesHiddenText(String body) {
        assertThat(HiddenTextStripper.markdown(body, _ -> Optional.empty())).isEqualTo("ab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "> <div\n> title=evil>ab",
                "> a<x\n> title=evil>b",
                "<div>ab<!--\n\n--> evil",
                "<div>ab<x title=\"\n\n\"> evil",
                "<div>a<x y\"><!-- \"> evil -->b",
                "<div>a<x y=z=\"><!-- \"> evil -->b",
                "<div>a<!x \"><!-- \"> evil -->b",
                "<div>a<!--><x title='--> evil'>b",
                "<div>a<!-- --!><x title='--> evil'>b"
            })
    void markupEndsWhereABrowserEndsIt(String body) {
        assertThat(HiddenTextStripper.markdown(body, _ -> Optional.empty())).isIn("ab", "> ab");
    }

    @Test
    @Timeout(5)
    void thousandsOfUnclosedTagsTakeLittleTime() {
        assertThat(HiddenTextStripper.markdown(
                        "ab" + "\n\n<div aaaaaaaaaaaaaaaaaa".repeat(9_000), _ -> Optional.empty()))
                .isEqualTo("ab");
    }

    @Test
    void removesTableCellsThatHaveNoColumn() {
        assertThat(HiddenTextStripper.markdown(
                        "| a | b |\n|---|---|\n| 1 | x \\| y | evil |\n1 | 2 | evil\n| | | evil\n| 1 |",
                        _ -> Optional.empty()))
                .isEqualTo("| a | b |\n|---|---|\n| 1 | x \\| y |\n1 | 2 |\n| | |\n| 1 |");
        assertThat(HiddenTextStripper.markdown("a | b\n-|-\n` | <!-- evil --> `", _ -> Optional.empty()))
                .doesNotContain("evil");
    }

    @Test
    void removesTheRowsOfATableWithoutColumns() {
        assertThat(HiddenTextStripper.markdown("ab\n\n|\n|-|\nc <!-- evil -->\n| evil", _ -> Optional.empty()))
                .startsWith("ab")
                .doesNotContain("evil");
    }

    @Test
    void refusesATableOfMillionsOfCells() {
        assertThatThrownBy(() -> HiddenTextStripper.markdown(
                        "a|".repeat(5000) + "\n" + "-|".repeat(5000) + "\n" + "a|\n".repeat(5000),
                        _ -> Optional.empty()))
                .hasMessageContaining("table cells");
    }

    @Test
    void keepsTheVisibleTextAroundHiddenText() {
        assertThat(HiddenTextStripper.markdown("<div title=evil>a<!--\n\nevil\n\n--></div>", _ -> Optional.empty()))
                .isEqualTo("a");
        assertThat(HiddenTextStripper.markdown("[a](https://example.com \"evil\")", _ -> Optional.empty()))
                .isEqualTo("[a](https://example.com)");
        assertThat(HiddenTextStripper.markdown("```sh evil\nls\n```", _ -> Optional.empty()))
                .isEqualTo("```sh\nls\n```");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Use `<!-- this -->` 😀",
                "```xml\n<!-- shown -->\n```",
                "See [docs].\n\n[docs]: https://example.com"
            })
    void keepsCodeAndUsedLinkDefinitions(String body) {
        assertThat(HiddenTextStripper.markdown(body, _ -> Optional.empty())).isEqualTo(body);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "![The \"old\" <page>](https://example.com/a.png 'evil')",
                "<img title=evil alt='The old' src=x>",
                "![The\nold][a]\n\n[a]: https://example.com/evil"
            })
    void namesAnImageFromElsewhereByItsDescription(String body) {
        assertThat(HiddenTextStripper.markdown(body, _ -> Optional.empty()))
                .isEqualTo("[an image that was not fetched, with the untrusted description \"The old\"]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "![evil](up)",
                "[evil](up)",
                "[![evil](up)](up)",
                "<img alt=\"evil\" src=\"up\" />",
                "![evil][evil]\n\n[evil]: up"
            })
    void anAttachmentLosesItsName(String body) {
        assertThat(HiddenTextStripper.markdown(
                        body, address -> Optional.of("[1]").filter(_ -> address.equals("up"))))
                .isEqualTo("[1]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<!-- <img src='up'> -->",
                "a <!-- ![](up) -->",
                "a|b\n-|-\n1|2|![](up)",
                "`![](up)`",
                "[unused]: up"
            })
    void anAttachmentThatIsNotShownIsNotFetched(String body) {
        List<String> asked = new ArrayList<>();
        HiddenTextStripper.markdown(body, address -> Optional.of("[1]").filter(_ -> asked.add(address)));

        assertThat(asked).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "> evil",
                "- > evil",
                "> > evil\nlazy",
                "<blockquote>evil</blockquote>",
                "> </blockquote> evil",
                "> <blockquote> evil",
                "> - > a\n>\n> evil",
                "<blockquote><blockquote>a</blockquote>evil</blockquote>"
            })
    void marksAQuotationInAComment(String quotation) {
        assertThat(HiddenTextStripper.comment(quotation + "\n\nmine", _ -> Optional.empty()))
                .containsPattern("(?s)<(untrusted-\\S+)>.*evil.*</\\1>\\s+mine")
                .containsOnlyOnce("</untrusted");
    }
}
