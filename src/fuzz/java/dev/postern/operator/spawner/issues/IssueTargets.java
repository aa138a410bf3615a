package dev.postern.operator.spawner.issues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.forge.ForgeTargets;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.fuzz.Fuzz;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

public final class IssueTargets {
    private static final HiddenTextStripper.Attachments ATTACHMENTS =
            address -> Optional.of("[attachment 1]").filter(_ -> address.equals("j"));
    private static final String WORD = "hiddenword";
    private static final Pattern IN_COMMENT = Pattern.compile("<!--[^>]*" + WORD);
    private static final List<Extension> TABLES = List.of(TablesExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(TABLES).build();
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().extensions(TABLES).build();

    private IssueTargets() {}

    @Fuzz(
            value = {ForgeTargets.INLINES, ForgeTargets.BLOCKS, ForgeTargets.TABLE},
            maxBytes = ForgeTargets.MAX_MARKDOWN_BYTES)
    public static void hiddenTextStripper(String input) throws BoundedMarkdown.TooLarge {
        HiddenTextStripper.comment(input, ATTACHMENTS);
    }

    /** The input surrounds a word. If that is inside an HTML comment once the text is rendered, the agent must not get it. */
    @Fuzz(
            value = {
                "a <!-- % --> b",
                "<div a='b' c><!x><!-- ' > % -->",
                "> <div>\n> <!--\n> %\n\n`<!--` -->",
                "| a |\n|-|\n| [b](c) <!-- % --> |"
            },
            maxBytes = 4 << 10)
    public static void hiddenComment(String input) throws BoundedMarkdown.TooLarge {
        String text = input.replaceFirst("%", WORD);
        String visible = HiddenTextStripper.markdown(text, ATTACHMENTS);
        if (!input.contains(WORD)
                && IN_COMMENT.matcher(RENDERER.render(PARSER.parse(text))).find()) {
            assertThat(visible).doesNotContain(WORD);
        }
    }

    @Fuzz({" /postern: stop!", "\uFEFF/Postern\u00A0 fix it"})
    public static void issueCommand(String input) {
        ApprovedTexts.isStop(input);
        assertThat(input).endsWith(ApprovedTexts.withoutCommand(input));
    }
}
