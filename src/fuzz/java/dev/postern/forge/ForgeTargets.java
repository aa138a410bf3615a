package dev.postern.forge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.forge.markdown.SafeMarkdown;
import dev.postern.forge.rest.CommentKey;
import dev.postern.fuzz.Fuzz;
import java.net.URI;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

public final class ForgeTargets {
    public static final String INLINES =
            "a *b* ~~c~~ http://d `e` [f](g \"h\") ![i](j) <b k='l'> <!-- m --> &lt; @n $o$ \\<\n";
    public static final String BLOCKS =
            "# a\n> - [x] b\n\n1. c\n```js d\ne\n```\n<div>\n<img src=\"f\" alt='g'>\n\n[h]: i\n\n---\n";
    public static final String TABLE = "| a | b |\n|:-|-|\n| c | d | e |\n\n<blockquote>[[f]](<g> (h))</blockquote>\n";
    public static final int MAX_MARKDOWN_BYTES = 256 << 10;

    private static final List<Extension> TABLES = List.of(TablesExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(TABLES).build();
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().extensions(TABLES).build();

    private ForgeTargets() {}

    /** This includes {@link BoundedMarkdown}. */
    @Fuzz(
            value = {INLINES, BLOCKS, TABLE},
            maxBytes = MAX_MARKDOWN_BYTES)
    public static void safeMarkdown(String input) {
        assertThat(RENDERER.render(PARSER.parse(SafeMarkdown.of(input))))
                .doesNotContainPattern(
                        "<(?!/?(p|h[3-6]|ul|ol|li|em|strong|code|pre|br|blockquote|table|thead|tbody|tr|th|td)\\b)");
    }

    @Fuzz("a\n\n<!-- postern report ca9781 -->\n\na\n- [x] b\n\n<!-- postern end of report -->\nc")
    public static void descriptionSection(String input) {
        DescriptionSection.REPORT.readFrom(input);
        assertThat(DescriptionSection.REPORT.replaceIn(input, "new text")).contains("new text");
    }

    @Fuzz("a\n\n<!-- postern abc --> \n")
    public static void commentKey(String input) {
        CommentKey.hasAny(Json.MAPPER.createObjectNode().put("body", input));
        assertThat(CommentKey.has(Json.MAPPER.createObjectNode().put("body", CommentKey.append(input, "k")), "k"))
                .isTrue();
    }

    @Fuzz({"git@example.com:a/b.git", "ssh://git@example.org:22/a/b"})
    public static void cloneUrls(String input) {
        CloneUrls.fromSsh(input, URI.create("https://example.com/git/c/d"))
                .ifPresent(url -> assertThat(url).startsWith("https://").doesNotContain("@"));
    }
}
