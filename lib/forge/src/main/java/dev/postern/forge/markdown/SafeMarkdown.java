package dev.postern.forge.markdown;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.task.list.items.TaskListItemsExtension;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.NodeRenderer;
import org.commonmark.renderer.markdown.MarkdownNodeRendererContext;
import org.commonmark.renderer.markdown.MarkdownNodeRendererFactory;
import org.commonmark.renderer.markdown.MarkdownRenderer;

/**
 * Parses an agent's Markdown and writes it out again, with only the structure that {@link SafeNodes} lets through. The result
 * notifies no one, closes no issue, loads no image and hides nothing.
 */
public final class SafeMarkdown {
    private static final int MAX_INLINE_NESTING = 20;

    private static final List<Extension> EXTENSIONS =
            List.of(TablesExtension.create(), StrikethroughExtension.create(), TaskListItemsExtension.create());

    private static final Parser PARSER = Parser.builder()
            .extensions(EXTENSIONS)
            .maxInlineNesting(MAX_INLINE_NESTING)
            .build();

    private static final MarkdownRenderer WRITER = MarkdownRenderer.builder()
            .extensions(EXTENSIONS)
            .nodeRendererFactory(new EscapedDollars())
            .build();

    /** Such text is written as a quotation, whose bar shows on every line that the words are the agent's. */
    private static final Pattern RESEMBLES_REPORT = Pattern.compile("(?i)postern|[✅❌]");

    private SafeMarkdown() {}

    /** Text that is too complex to parse, or that would not read back as it was meant, is shown as a code block. */
    public static String of(String untrusted) {
        String visible = Text.visible(untrusted);
        try {
            Node parsed = BoundedMarkdown.parse(PARSER, visible);
            String written = WRITER.render(SafeNodes.copy(parsed, false));
            if (RESEMBLES_REPORT.matcher(written).find()) {
                written = WRITER.render(SafeNodes.copy(parsed, true));
            }
            if (!hasUnsafeNode(BoundedMarkdown.parse(PARSER, written))) {
                return written.strip();
            }
        } catch (BoundedMarkdown.TooLarge _) {
            // The code block below needs no parser.
        }
        return ForgeTextEscaper.codeBlock(visible, Integer.MAX_VALUE).strip();
    }

    private static boolean hasUnsafeNode(Node node) {
        return switch (node) {
            case HtmlBlock _, HtmlInline _, Link _, Image _, ThematicBreak _ -> true;
            case Heading heading when heading.getLevel() < SafeNodes.HIGHEST_HEADING -> true;
            default -> SafeNodes.childrenOf(node).anyMatch(SafeMarkdown::hasUnsafeNode);
        };
    }

    /** The forges take text between dollar signs for a formula, in which text can be hidden. */
    private static final class EscapedDollars implements MarkdownNodeRendererFactory, NodeRenderer {
        @Override
        public Set<Character> getSpecialCharacters() {
            return Set.of('$');
        }

        @Override
        public NodeRenderer create(MarkdownNodeRendererContext context) {
            return this;
        }

        @Override
        public Set<Class<? extends Node>> getNodeTypes() {
            return Set.of();
        }

        @Override
        public void render(Node node) {
            throw new IllegalArgumentException("this renders no node");
        }
    }
}
