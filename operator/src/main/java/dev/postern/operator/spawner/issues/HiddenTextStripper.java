package dev.postern.operator.spawner.issues;

import dev.postern.common.text.Text;
import dev.postern.forge.markdown.BoundedMarkdown;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Removes what a forge does not display from an issue's text, so that the agent reads only what the user who added the label saw. */
final class HiddenTextStripper {

    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            // Past a limit, the parser would take for text what a forge still hides.
            .maxInlineNesting(Integer.MAX_VALUE)
            .build();

    /** A comment, or a tag with its attributes. If it is not closed within its block, it also hides the text after the block. */
    private static final Pattern MARKUP =
            Pattern.compile("(?s)<!--.*?(?:-->|\\z)|<[!?/A-Za-z](?:[^>\"']++|\"[^\"]*+\"?|'[^']*+'?)*+>?");

    private static final Pattern TITLE_OF_LINK = Pattern.compile("(?s)\\]\\(\\s*\\S+(\\s.*)\\)\\z");
    private static final Pattern AFTER_LANGUAGE = Pattern.compile("\\A\\s*[`~]+[ \t]*[\\w+#.-]{0,20}(.*)");

    private static final Pattern CELL_BORDER = Pattern.compile("(?<!\\\\)\\|");

    private final String source;
    private final BitSet hidden = new BitSet();

    private HiddenTextStripper(String source) {
        this.source = source;
    }

    /**
     * Markup inside code is displayed, so it is kept.
     *
     * @throws BoundedMarkdown.TooLarge if the text exceeds a limit
     */
    static String markdown(String text) {
        return Text.visible(new HiddenTextStripper(text.replaceAll("\r\n?", "\n")).visibleText())
                .strip();
    }

    private String visibleText() {
        List<Node> nodes = new ArrayList<>(List.of(BoundedMarkdown.parse(PARSER, source)));
        for (int i = 0; i < nodes.size(); i++) {
            Stream.iterate(nodes.get(i).getFirstChild(), Objects::nonNull, Node::getNext)
                    .forEach(nodes::add);
        }
        Set<String> linked = nodes.stream()
                .flatMap(node -> node instanceof Link link ? Stream.of(link.getDestination()) : Stream.empty())
                .collect(Collectors.toCollection(HashSet::new));
        nodes.stream().filter(node -> !node.getSourceSpans().isEmpty()).forEach(node -> hide(node, linked));
        StringBuilder visible = new StringBuilder();
        IntStream.range(0, source.length())
                .filter(index -> !hidden.get(index))
                .forEach(index -> visible.append(source.charAt(index)));
        return visible.toString();
    }

    /** @param linked the destinations of links for which no link definition has been kept yet */
    private void hide(Node node, Set<String> linked) {
        List<SourceSpan> spans = node.getSourceSpans();
        int from = spans.getFirst().getInputIndex();
        int to = spans.getLast().getInputIndex() + spans.getLast().getLength();
        switch (node) {
            case HtmlBlock _, HtmlInline _ -> hideMarkup(from, to);
            case Image _ -> hidden.set(from, to);
            case Link link
            when link.getTitle() != null && source.charAt(to - 1) == ')' -> hideGroup(TITLE_OF_LINK, from, to);
            case TableRow row -> hideExtraCells(row, to);
            case FencedCodeBlock _ -> hideGroup(AFTER_LANGUAGE, from, to);
            case LinkReferenceDefinition definition -> {
                if (definition.getTitle() != null || !linked.remove(definition.getDestination())) {
                    hidden.set(from, to);
                }
            }
            default -> {}
        }
    }

    /** A forge drops the cells of a row that its header has no column for. */
    private void hideExtraCells(TableRow row, int to) {
        List<SourceSpan> spans = row.getSourceSpans();
        int from = spans.getFirst().getInputIndex();
        long columns = Stream.iterate(row.getFirstChild(), Objects::nonNull, Node::getNext)
                .count();
        boolean opensWithBar = source.substring(from, to).stripLeading().startsWith("|");
        CELL_BORDER
                .matcher(source)
                .region(from, to)
                .results()
                .skip(opensWithBar ? columns : columns - 1)
                .findFirst()
                .ifPresent(last -> hidden.set(last.end(), to));
    }

    private void hideMarkup(int from, int to) {
        Matcher markup = MARKUP.matcher(source);
        for (int at = source.indexOf('<', from);
                at >= 0 && at < to;
                at = source.indexOf('<', Math.max(at + 1, hidden.nextClearBit(at)))) {
            if (markup.region(at, source.length()).lookingAt()) {
                hidden.set(at, markup.end());
            }
        }
    }

    private void hideGroup(Pattern pattern, int from, int to) {
        Matcher matcher = pattern.matcher(source).region(from, to);
        if (matcher.find()) {
            hidden.set(matcher.start(1), matcher.end(1));
        }
    }
}
