package dev.postern.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.protocol.archive.RunFilter;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class FilterOptionsTest {
    private static RunFilter filter(String flags) throws RunFailure {
        return CommandLine.populateCommand(new FilterOptions(), flags.split(" "))
                .toFilterWithStart(Instant.parse("2026-03-15T12:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "--recipe a, 2026-03-01T00:00:00Z,",
        "--month 2025-12, 2025-12-01T00:00:00Z, 2026-01-01T00:00:00Z",
        "--since 30d --until 90m, 2026-02-13T12:00:00Z, 2026-03-15T10:30:00Z",
        "--until 2026-02-01, 2026-01-01T00:00:00Z, 2026-02-01T00:00:00Z",
        "--since 2026-01-01T08:00:00+01:00, 2026-01-01T07:00:00Z,"
    })
    void readsEachFormOfTime(String flags, String since, String until) throws RunFailure {
        assertThat(filter(flags)).extracting(RunFilter::since, RunFilter::until).containsExactly(since, until);
    }

    @ParameterizedTest
    @CsvSource({
        "--since yesterday, --since must be an age",
        "--month December, such as 2026-12",
        "--month 2026-01 --since 1d, cannot be combined"
    })
    void saysWhatATimeShouldLookLike(String flags, String message) {
        assertThatThrownBy(() -> filter(flags)).hasMessageContaining(message);
    }
}
