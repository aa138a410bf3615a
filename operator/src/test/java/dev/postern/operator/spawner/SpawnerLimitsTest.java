package dev.postern.operator.spawner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.cronutils.model.time.ExecutionTime;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SpawnerLimitsTest {
    static Stream<Arguments> refusesAnIssuesText() {
        return Stream.of(
                arguments("a".repeat(262_145), "262,144 characters"),
                arguments("a\n".repeat(20_001), "20,000 lines"),
                arguments(">".repeat(30_000) + "a\n".repeat(15_000), "50 levels of nesting"),
                arguments("*".repeat(100_000) + "a" + "*".repeat(100_000), "50 levels of nesting"),
                arguments("a<!--".repeat(13_000), "less-than signs"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource
    void refusesAnIssuesText(String body, String limit) {
        assertThatThrownBy(() -> HiddenTextStripper.markdown(body))
                .isInstanceOf(BoundedMarkdown.TooLarge.class)
                .hasMessageContaining(limit);
    }

    @Test
    void takesALongPasteAndADeepList() {
        String paste = "```xml\n" + "<a><b/></a>\n".repeat(19_000) + "```";
        String list = IntStream.range(0, 20)
                .mapToObj(level -> "  ".repeat(level) + "- a")
                .collect(joining("\n"));

        assertThat(HiddenTextStripper.markdown(paste)).isEqualTo(paste);
        assertThat(HiddenTextStripper.markdown(list)).isEqualTo(list);
    }

    @Test
    void refusesALongSchedule() {
        assertThatThrownBy(() -> Schedule.parse("1,".repeat(500_000) + "1 * * * *"))
                .hasMessageContaining("1,000 characters");
    }

    @Test
    void aScheduleIsRefusedOrHasSlotsOnBothSides() {
        List<String> fields = List.of(
                "*",
                "*",
                "*",
                "*",
                "1",
                "0",
                "2",
                "7",
                "29",
                "31",
                "*/7",
                "*/0",
                "1-",
                "*/",
                "5-1",
                "2-3/9",
                "1,,2",
                "1,2-4",
                "L",
                "?",
                "1#9",
                "MON",
                "FEB",
                "4294967297",
                "*/2147483647");
        ZonedDateTime now = Instant.parse("2027-03-01T00:00:00Z").atZone(ZoneOffset.UTC);
        Random random = new Random(17);
        int taken = 0;
        for (int i = 0; i < 3000; i++) {
            String line = random.ints(5, 0, fields.size()).mapToObj(fields::get).collect(joining(" "));
            try {
                ExecutionTime times = Schedule.parse(line).times();
                assertThat(times.nextExecution(now))
                        .as(line)
                        .hasValueSatisfying(next -> assertThat(next).isAfter(now));
                assertThat(times.lastExecution(now))
                        .as(line)
                        .hasValueSatisfying(last -> assertThat(last).isBefore(now));
                taken++;
            } catch (Refusal refusal) {
                assertThat(refusal.reason()).isEqualTo(Reason.INVALID_SCHEDULE);
            }
        }
        assertThat(taken).isGreaterThan(30);
    }
}
