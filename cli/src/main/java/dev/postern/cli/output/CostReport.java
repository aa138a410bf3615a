package dev.postern.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of {@code cost}, with the most expensive row first. */
public record CostReport(String by, String since, @Nullable String until, List<Row> rows, Row total) {
    /**
     * @param mergeRate the merged pull requests' share of those that were merged or closed; null if there are none
     * @param costPerMergedUsd the cost of all runs, divided by the merged pull requests; null if there are none
     */
    public record Row(
            String name,
            long runs,
            double costUsd,
            long pullRequests,
            long merged,
            long closed,
            @Nullable Double mergeRate,
            @Nullable Double costPerMergedUsd) {
        static Row of(CostRow sums) {
            return new Row(
                    sums.name(),
                    sums.runs(),
                    rounded(sums.costUsd()),
                    sums.pullRequests(),
                    sums.merged(),
                    sums.closed(),
                    rounded(sums.mergeRate()),
                    rounded(sums.costPerMerged()));
        }

        private static @Nullable Double rounded(OptionalDouble value) {
            return value.isPresent() ? (Double) rounded(value.getAsDouble()) : null;
        }

        private static double rounded(double value) {
            return Math.rint(value * 1e4) / 1e4;
        }
    }

    /**
     * @param sums may have several rows of one name, from several namespaces
     * @param byNamespace gives the total, since one pull request can be in several of the other rows
     */
    public static CostReport of(
            CostRow.Grouping grouping, RunFilter filter, List<CostRow> sums, List<CostRow> byNamespace) {
        return new CostReport(
                grouping.name().toLowerCase(Locale.ROOT),
                requireNonNull(filter.since()),
                filter.until(),
                sums.stream().collect(toMap(CostRow::name, row -> row, CostRow::plus)).values().stream()
                        .sorted(Comparator.comparingDouble(CostRow::costUsd)
                                .reversed()
                                .thenComparing(CostRow::name))
                        .map(Row::of)
                        .toList(),
                Row.of(byNamespace.stream().reduce(new CostRow("TOTAL", 0, 0, 0, 0, 0), CostRow::plus)));
    }

    public List<String> toTable() {
        return Table.lines(
                List.of(
                        by.toUpperCase(Locale.ROOT),
                        "RUNS",
                        "COST",
                        "PULL REQUESTS",
                        "MERGED",
                        "MERGE RATE",
                        "COST PER MERGED"),
                Stream.concat(rows.stream(), Stream.of(total)).map(CostReport::cellsOf));
    }

    private static List<String> cellsOf(Row row) {
        return List.of(
                Table.orNone(row.name()),
                Long.toString(row.runs()),
                Text.dollars(row.costUsd()),
                Long.toString(row.pullRequests()),
                Long.toString(row.merged()),
                row.mergeRate() == null ? Table.NONE : Math.round(row.mergeRate() * 100) + "%",
                row.costPerMergedUsd() == null ? Table.NONE : Text.dollars(row.costPerMergedUsd()));
    }

    /** It has no row for the total, which a spreadsheet would add to the others. */
    public String toCsv() throws IOException {
        List<List<String>> lines = new ArrayList<>(List.of(
                List.of(by, "runs", "costUsd", "pullRequests", "merged", "closed", "mergeRate", "costPerMergedUsd")));
        rows.forEach(row -> lines.add(List.of(
                escapeFormulas(row.name()),
                number(row.runs()),
                number(row.costUsd()),
                number(row.pullRequests()),
                number(row.merged()),
                number(row.closed()),
                number(row.mergeRate()),
                number(row.costPerMergedUsd()))));
        return new CsvMapper().writeValueAsString(lines).stripTrailing();
    }

    /** A spreadsheet takes a cell for a formula by its first character, and in some countries it also starts a cell at each semicolon. */
    private static String escapeFormulas(String name) {
        return Text.singleLine(name).replaceAll("(^|;)([\\s\"]*[-=+@])", "$1'$2");
    }

    private static String number(@Nullable Number value) {
        return value == null
                ? ""
                : new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
    }
}
