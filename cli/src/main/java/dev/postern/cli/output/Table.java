package dev.postern.cli.output;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out rows in columns, as kubectl does. */
public final class Table {
    public static final String NONE = "-";

    private Table() {}

    public static List<String> lines(List<String> header, Stream<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(header), body).toList();
        String layout = IntStream.range(0, header.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(joining("   "));
        return rows.stream()
                .map(row -> layout.formatted(row.toArray()).stripTrailing())
                .toList();
    }

    public static String orNone(@Nullable String cell) {
        return cell == null || cell.isBlank() ? NONE : Text.singleLine(cell);
    }
}
