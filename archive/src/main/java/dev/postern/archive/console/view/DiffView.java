package dev.postern.archive.console.view;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.DiffItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Some files of a run's diff.
 *
 * @param source where further files come from
 */
public record DiffView(Address source, PartWindow window) {
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)(?:,\\d+)? \\+(\\d+).*");

    /** The numbers are empty for a side that does not have the line. */
    public record Line(String css, String before, String after, String text) {}

    public List<DiffItem> items() {
        return window.lines().stream()
                .flatMap(line -> Json.parse(line, DiffItem.class).stream())
                .toList();
    }

    /** Returns what someone who approves the change has not seen on this page; empty if that is nothing. */
    public Optional<String> warning() {
        List<DiffItem> items = items();
        return items.stream()
                .filter(DiffItem.Change.class::isInstance)
                .map(DiffItem.Change.class::cast)
                .findFirst()
                .map(change -> Stream.of(
                                window.remaining() == 0
                                        ? ""
                                        : "This change has " + Format.count(change.files(), "file")
                                                + ", and more of them are behind the button at the end of the diff.",
                                change.incompleteFiles() == 0
                                        ? ""
                                        : "The console cannot show all of "
                                                + Format.count(change.incompleteFiles(), "file")
                                                + " in this change. To see everything, use kubectl agent diff.")
                        .collect(joining(" "))
                        .strip())
                .filter(text -> !text.isEmpty());
    }

    public static String pathOf(DiffItem.File file) {
        return Text.escapeInvisible(file.path().replace("\n", "\\n"));
    }

    public boolean showsKept(String commit) {
        return items().stream()
                .anyMatch(item -> item instanceof DiffItem.Change change
                        && change.kept()
                        && change.commit().equals(commit));
    }

    public Address next() {
        return source.with("offset", window.end());
    }

    /** This splits only at line feeds. Otherwise, a carriage return in a file could fake a line of the diff. */
    public static List<Line> linesOf(DiffItem.File file) {
        List<Line> lines = new ArrayList<>();
        long before = 0;
        long after = 0;
        for (String raw : file.patch().split("\n")) {
            String text = Text.escapeInvisible(raw.endsWith("\r") ? raw.substring(0, raw.length() - 1) : raw);
            Matcher hunk = HUNK.matcher(text);
            if (hunk.matches()) {
                before = Long.parseLong(hunk.group(1));
                after = Long.parseLong(hunk.group(2));
            }
            lines.add(
                    switch (text.isEmpty() ? '@' : text.charAt(0)) {
                        case '+' -> new Line("added", "", Long.toString(after++), text);
                        case '-' -> new Line("removed", Long.toString(before++), "", text);
                        case ' ' -> new Line("same", Long.toString(before++), Long.toString(after++), text);
                        default -> new Line("hunk", "", "", text);
                    });
        }
        return lines;
    }
}
