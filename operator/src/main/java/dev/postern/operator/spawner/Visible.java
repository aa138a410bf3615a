package dev.postern.operator.spawner;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** An issue's text without what a forge does not show, so that the agent reads what the labeller saw. */
final class Visible {
    private static final Parser MARKDOWN = Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();
    private static final Pattern INVISIBLE = Pattern.compile(
            "[\\p{Cf}\\p{Cc}\\x{34F}\\x{115F}\\x{1160}\\x{3164}\\x{FFA0}\\x{FE00}-\\x{FE0F}\\x{E0000}-\\x{E0FFF}&&[^\n\t]]");

    /** Browsers take {@code <?…>} and {@code <!…>} for comments too. */
    private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?(-->|\\z)|<[!?][^>]*>?");

    private Visible() {}

    static String line(String text) {
        return INVISIBLE.matcher(text.replaceAll("\r\n?", "\n")).replaceAll("");
    }

    /** A comment inside code is shown, and so it stays. */
    static String markdown(String text) {
        String source = text.replaceAll("\r\n?", "\n");
        BitSet hidden = new BitSet();
        Deque<Node> nodes = new ArrayDeque<>(List.of(MARKDOWN.parse(source)));
        while (!nodes.isEmpty()) {
            Node node = nodes.pop();
            hide(node, source, hidden);
            for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
                nodes.push(child);
            }
        }
        StringBuilder shown = new StringBuilder();
        IntStream.range(0, source.length())
                .filter(index -> !hidden.get(index))
                .forEach(index -> shown.append(source.charAt(index)));
        return line(shown.toString()).strip();
    }

    private static void hide(Node node, String source, BitSet hidden) {
        List<SourceSpan> spans = node.getSourceSpans();
        if (spans.isEmpty()) {
            return;
        }
        int from = spans.getFirst().getInputIndex();
        int to = spans.getLast().getInputIndex() + spans.getLast().getLength();
        if (node instanceof HtmlBlock || node instanceof HtmlInline) {
            // A comment that its block leaves open hides what follows the block, too.
            Matcher comment = COMMENT.matcher(source);
            for (int at = source.indexOf('<', from);
                    at >= 0 && at < to;
                    at = source.indexOf('<', Math.max(at + 1, hidden.nextClearBit(at)))) {
                if (comment.region(at, source.length()).lookingAt()) {
                    hidden.set(at, comment.end());
                }
            }
        } else if (node instanceof LinkReferenceDefinition definition
                && (definition.getTitle() != null
                        || !definition.getDestination().matches("https?://\\S+")
                        || definition.getLabel().length() > 40)) {
            hidden.set(from, to);
        }
    }
}
