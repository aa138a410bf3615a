package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.postern.common.text.Json;
import dev.postern.crds.AgentSource;
import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerSpec;
import dev.postern.planner.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/** Starts one Agent for the latest slot that has come. */
public record Schedule(ExecutionTime times) {
    private static final CronParser CRON = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private static final int MAX_CHARS = 1000;

    public static Schedule parse(String line) throws Refusal {
        if (line.length() > MAX_CHARS) {
            throw Refusal.pastLimit("schedule", "the schedule", MAX_CHARS, "characters");
        }
        try {
            Schedule schedule = new Schedule(ExecutionTime.forCron(CRON.parse(line.strip())));
            schedule.next(Instant.EPOCH.atZone(ZoneOffset.UTC));
            return schedule;
        } catch (RuntimeException e) {
            // The library reports some slips, such as a range without an end, only by failing on them.
            throw new Refusal(
                    Reason.INVALID_SCHEDULE,
                    "schedule",
                    "the schedule " + Json.write(line) + " is not five-field cron: " + e.getMessage());
        }
    }

    /** Returns the time to the next slot. */
    Duration run(SpawnerStore store, Instant now) throws Refusal {
        ZonedDateTime minute = now.atZone(ZoneOffset.UTC).truncatedTo(java.time.temporal.ChronoUnit.MINUTES);
        ZonedDateTime next = next(minute);
        Instant done = Instant.parse(requireNonNullElse(
                store.status().lastScheduleTime(), store.spawner().getMetadata().getCreationTimestamp()));
        Optional<ZonedDateTime> latest = times.isMatch(minute) ? Optional.of(minute) : times.lastExecution(minute);
        latest.map(ZonedDateTime::toInstant)
                .filter(slot -> slot.isAfter(done) && !store.spawner().getSpec().suspend())
                .ifPresent(slot -> start(store, slot));
        return Duration.between(now, next.toInstant());
    }

    private ZonedDateTime next(ZonedDateTime after) throws Refusal {
        return times.nextExecution(after)
                .orElseThrow(() ->
                        new Refusal(Reason.INVALID_SCHEDULE, "schedule", "the schedule names a day that never comes"));
    }

    private static void start(SpawnerStore store, Instant slot) {
        String name = store.spawner().getMetadata().getName() + "-" + slot.getEpochSecond() / 60;
        boolean skipped = store.spawner().getSpec().concurrencyPolicy() == SpawnerSpec.ConcurrencyPolicy.FORBID
                && store.agents().stream()
                        .anyMatch(agent -> !agent.hasEnded()
                                && !agent.getMetadata().getName().equals(name)
                                && AgentSource.of(agent) instanceof AgentSource.Scheduled);
        if (!skipped) {
            store.create(store.draft(name, new AgentSource.Scheduled(), null));
        }
        store.update(status -> (skipped ? status : status.withLastAgent(name)).withLastScheduleTime(slot.toString()));
    }
}
