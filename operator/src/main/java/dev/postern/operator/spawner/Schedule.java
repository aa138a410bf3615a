package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.time.ExecutionTime;
import dev.postern.crds.AgentSource;
import dev.postern.crds.SpawnerSpec;
import dev.postern.planner.field.CronSchedule;
import dev.postern.planner.problem.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/** Starts one Agent for the latest slot that has come. */
public record Schedule(ExecutionTime times) {
    public static Schedule parse(String line) throws Refusal {
        return new Schedule(CronSchedule.parse(line));
    }

    /** Returns the time to the next slot. */
    Duration run(SpawnerStore store, Instant now) throws Refusal {
        ZonedDateTime minute = now.atZone(ZoneOffset.UTC).truncatedTo(java.time.temporal.ChronoUnit.MINUTES);
        ZonedDateTime next = CronSchedule.next(times, minute);
        Instant done = Instant.parse(requireNonNullElse(
                store.status().lastScheduleTime(), store.spawner().getMetadata().getCreationTimestamp()));
        Optional<ZonedDateTime> latest = times.isMatch(minute) ? Optional.of(minute) : times.lastExecution(minute);
        latest.map(ZonedDateTime::toInstant)
                .filter(slot -> slot.isAfter(done) && !store.spawner().getSpec().suspend())
                .ifPresent(slot -> start(store, slot));
        return Duration.between(now, next.toInstant());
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
