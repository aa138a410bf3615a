package dev.postern.forge.markdown;

import dev.postern.common.text.Text;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.parser.SourceLines;
import org.commonmark.parser.block.BlockStart;
import org.commonmark.parser.block.MatchedBlockParser;
import org.jspecify.annotations.Nullable;

/** Parses untrusted Markdown, unless that would take the parser far more time or memory than any real issue does. */
public final class BoundedMarkdown {
    private static final int MAX_CHARS = 262_144;

    /** The parser records a position for each line in each block that it is in. */
    private static final int MAX_LINES = 20_000;

    private static final int MAX_DEPTH = 50;

    /** From each {@code <}, the parser may search to the end of its paragraph. */
    private static final long MAX_SEARCHED_CHARS = 200_000_000;

    /** The parser fills each row of a table up to the width of its header. */
    private static final long MAX_CELLS = 50_000;

    private long searchedChars;
    private long cells;

    /** Its message continues a sentence that starts with "the text is". */
    public static final class TooLarge extends RuntimeException {
        private TooLarge(long limit, String unit) {
            super(Text.pastLimit(limit, unit));
        }
    }

    private BoundedMarkdown() {}

    /** @throws TooLarge if the text exceeds a limit */
    public static Node parse(Parser parser, String text) {
        checkLength(text);
        checkLimit(text.lines().count(), MAX_LINES, "lines");
        BoundedMarkdown total = new BoundedMarkdown();
        Parser.builder()
                .customBlockParserFactory((_, matched) -> checkDepth(matched))
                .inlineParserFactory(_ -> (lines, _) -> total.measure(lines))
                .build()
                .parse(text);
        return parser.parse(text);
    }

    /** @throws TooLarge if the text is longer than one that may be parsed */
    public static void checkLength(CharSequence text) {
        checkLimit(text.length(), MAX_CHARS, "characters");
    }

    private static @Nullable BlockStart checkDepth(MatchedBlockParser matched) {
        Node innermost = matched.getMatchedBlockParser().getBlock();
        checkLimit(
                Stream.iterate(innermost, Objects::nonNull, Node::getParent).count() - 1,
                MAX_DEPTH,
                "levels of nesting");
        return BlockStart.none();
    }

    private void measure(SourceLines lines) {
        String content = lines.getContent();
        cells += lines.getLines().size()
                * content.lines()
                        .mapToLong(line -> line.chars()
                                .filter(character -> character == '|')
                                .count())
                        .max()
                        .orElse(0);
        checkLimit(cells, MAX_CELLS, "table cells");
        searchedChars += content.chars().filter(character -> character == '<').count() * content.length();
        checkLimit(
                searchedChars, MAX_SEARCHED_CHARS, "for each paragraph's length times its number of less-than signs");
    }

    private static void checkLimit(long amount, long limit, String unit) {
        if (amount > limit) {
            throw new TooLarge(limit, unit);
        }
    }
}
