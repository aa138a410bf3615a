package dev.postern.archive.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** What the manual says to do about each reason. It comes from the tables of the page on troubleshooting, so the two cannot differ. */
public final class Advice {
    private static final Map<String, List<String>> BY_REASON = read();

    private Advice() {}

    /** Returns HTML, with the manual's links as plain text. */
    public static Optional<String> forRun(String reason) {
        return about(reason, List::getFirst);
    }

    /** A few reasons mean something else for a spawner or a campaign, whose tables come last. */
    public static Optional<String> forObject(String reason) {
        return about(reason, List::getLast);
    }

    private static Optional<String> about(String reason, Function<List<String>, String> choice) {
        return Optional.ofNullable(BY_REASON.get(reason)).map(choice).filter(html -> !html.startsWith("Nothing"));
    }

    private static Map<String, List<String>> read() {
        List<Extension> tables = List.of(TablesExtension.create());
        HtmlRenderer renderer =
                HtmlRenderer.builder().extensions(tables).escapeHtml(true).build();
        Map<String, List<String>> advice = new HashMap<>();
        try (Reader manual = new InputStreamReader(
                requireNonNull(Advice.class.getResourceAsStream("/console/troubleshooting.md")), UTF_8)) {
            for (Node table :
                    childrenOf(Parser.builder().extensions(tables).build().parseReader(manual))) {
                if (table instanceof TableBlock) {
                    readTable(table, renderer, advice);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return advice;
    }

    private static void readTable(Node table, HtmlRenderer renderer, Map<String, List<String>> advice) {
        List<Node> headings = childrenOf(table.getFirstChild().getFirstChild());
        IntStream.range(0, headings.size())
                .filter(column -> htmlOf(headings.get(column), renderer).startsWith("What to"))
                .forEach(column -> {
                    for (Node row : childrenOf(table.getLastChild())) {
                        List<Node> cells = childrenOf(row);
                        childrenOf(cells.getFirst()).stream()
                                .filter(Code.class::isInstance)
                                .forEach(reason -> advice.computeIfAbsent(
                                                ((Code) reason).getLiteral(), _ -> new ArrayList<>())
                                        .add(htmlOf(cells.get(column), renderer)));
                    }
                });
    }

    private static String htmlOf(Node cell, HtmlRenderer renderer) {
        return childrenOf(cell).stream()
                .map(node -> node instanceof Link ? htmlOf(node, renderer) : renderer.render(node))
                .collect(joining());
    }

    private static List<Node> childrenOf(Node parent) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
                .toList();
    }
}
