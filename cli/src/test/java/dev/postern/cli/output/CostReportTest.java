package dev.postern.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostReportTest {
    private static final RunFilter JANUARY = new RunFilter(null, null, null, null, "2026-01-01T00:00:00Z", null, null);

    @Test
    void theRowsOfSeveralNamespacesAreAddedAndTheRateCountsOnlyDecidedPullRequests() {
        CostReport report = CostReport.of(
                CostRow.Grouping.RECIPE,
                JANUARY,
                List.of(
                        new CostRow("docs", 1, 0.5, 0, 0, 0),
                        new CostRow("fixer", 4, 6, 3, 1, 1),
                        new CostRow("fixer", 2, 3, 2, 2, 0)),
                List.of(new CostRow("a", 5, 6.5, 3, 1, 1), new CostRow("b", 2, 3, 2, 2, 0)));

        assertThat(report.toTable())
                .containsExactly(
                        "RECIPE   RUNS   COST    PULL REQUESTS   MERGED   MERGE RATE   COST PER MERGED",
                        "fixer    6      $9.00   5               3        75%          $3.00",
                        "docs     1      $0.50   0               0        -            -",
                        "TOTAL    7      $9.50   5               3        75%          $3.17");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
         =1+1      | '=1+1
         `\t@SUM(A1)` | '@SUM(A1)
         -2        | '-2
         a;+cmd    | a;'+cmd
         a,=b      | a,=b
         gpt-5     | gpt-5
         """)
    void noCellOfTheCsvCanBecomeAFormula(String model, String cell) throws IOException {
        String csv = CostReport.of(
                        CostRow.Grouping.MODEL, JANUARY, List.of(new CostRow(model, 1, 0.0001, 0, 0, 0)), List.of())
                .toCsv();

        assertThat(new CsvMapper()
                        .readerForListOf(String.class)
                        .with(CsvParser.Feature.WRAP_AS_ARRAY)
                        .<List<String>>readValues(csv)
                        .readAll())
                .hasSize(2)
                .last()
                .isEqualTo(List.of(cell, "1", "0.0001", "0", "0", "0", "", ""));
    }
}
