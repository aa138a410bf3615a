package dev.postern.planner.field;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Parses a spawner's {@code schedule}, for the operator and for {@code lint}. */
public final class CronSchedule {
    private static final CronParser CRON = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final String FIELD = "schedule";
    private static final int MAX_CHARS = 1000;

    private CronSchedule() {}

    public static ExecutionTime parse(String line) throws Rejection {
        if (line.length() > MAX_CHARS) {
            throw new Rejection(Problem.limitExceeded(FIELD, "the schedule", MAX_CHARS, "characters"));
        }
        try {
            ExecutionTime times = ExecutionTime.forCron(CRON.parse(line.strip()));
            next(times, Instant.EPOCH.atZone(ZoneOffset.UTC));
            return times;
        } catch (RuntimeException e) {
            // The library reports some mistakes, such as a range without an end, only by crashing on them.
            throw new Rejection(
                    Reason.INVALID_SCHEDULE,
                    FIELD,
                    "the schedule " + Json.write(line) + " is not five-field cron: " + e.getMessage());
        }
    }

    public static ZonedDateTime next(ExecutionTime times, ZonedDateTime after) throws Rejection {
        return times.nextExecution(after)
                .orElseThrow(() -> new Rejection(
                        Reason.INVALID_SCHEDULE,
                        FIELD,
                        "the schedule names a date that does not exist, so it would never start a run"));
    }
}
