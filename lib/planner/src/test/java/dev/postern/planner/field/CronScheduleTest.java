package dev.postern.planner.field;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cronutils.model.time.ExecutionTime;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Rejection;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CronScheduleTest {
    @Test
    void rejectsALongSchedule() {
        assertThatThrownBy(() -> CronSchedule.parse("1,".repeat(500_000) + "1 * * * *"))
                .hasMessageContaining("1,000 characters");
    }

    @Test
    void aScheduleIsRejectedOrHasAPreviousAndANextTime() {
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
        int accepted = 0;
        for (int i = 0; i < 3000; i++) {
            String line = random.ints(5, 0, fields.size()).mapToObj(fields::get).collect(joining(" "));
            try {
                ExecutionTime times = CronSchedule.parse(line);
                assertThat(times.nextExecution(now))
                        .as(line)
                        .hasValueSatisfying(next -> assertThat(next).isAfter(now));
                assertThat(times.lastExecution(now))
                        .as(line)
                        .hasValueSatisfying(last -> assertThat(last).isBefore(now));
                accepted++;
            } catch (Rejection rejection) {
                assertThat(rejection.reason()).isEqualTo(Reason.INVALID_SCHEDULE);
            }
        }
        assertThat(accepted).isGreaterThan(30);
    }
}
