package dev.postern.operator.spawner.schedule;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.time.ExecutionTime;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.Trigger;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import dev.postern.planner.field.CronSchedule;
import dev.postern.planner.problem.Rejection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts one Agent in each repository for the latest scheduled time that has passed. Earlier times that were missed are skipped. */
public final class ScheduleTrigger implements Trigger {
    private final Clock clock;

    private final SelectionSchedule selection;

    public ScheduleTrigger(TriggerContext context) {
        this.clock = context.clock();
        this.selection = new SelectionSchedule(context);
    }

    @Override
    public TriggerResult reconcile(SpawnerStore store) {
        String schedule = store.spec().schedule();
        if (schedule == null) {
            return TriggerResult.IDLE;
        }
        try {
            ExecutionTime times = CronSchedule.parse(schedule);
            Instant now = clock.instant();
            ZonedDateTime minute = now.atZone(ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
            Instant next = CronSchedule.next(times, minute).toInstant();
            Optional<ZonedDateTime> latest = times.isMatch(minute) ? Optional.of(minute) : times.lastExecution(minute);
            Supplier<Optional<Instant>> due = () -> latest.map(ZonedDateTime::toInstant)
                    .filter(time -> store.mayStartRuns() && time.isAfter(handledUntil(store)));
            RepoSelection repos = store.spec().repos();
            if (repos != null) {
                return selection.reconcile(store, repos, due, Duration.between(now, next));
            }
            due.get().ifPresent(time -> startOrSkip(store, time));
            if (store.spec().issues() == null) {
                store.updateStatus(status -> status.withSelection(null));
            }
            return TriggerResult.healthy(Duration.between(now, next));
        } catch (Rejection rejection) {
            return new TriggerResult(
                    new Health.Permanent(rejection.reason(), rejection.explanation()),
                    TriggerResult.IDLE.recheckAfter());
        }
    }

    private static Instant handledUntil(SpawnerStore store) {
        return Instant.parse(requireNonNullElse(
                store.status().lastScheduleTime(), store.spawner().getMetadata().getCreationTimestamp()));
    }

    /** The Agent's name follows from the time, so a crash between the two writes creates no second Agent. */
    private static void startOrSkip(SpawnerStore store, Instant time) {
        String name = agentName(store, time);
        if (store.spec().concurrencyPolicy() == SpawnerSpec.ConcurrencyPolicy.FORBID
                && hasOtherUnfinishedRun(store, name)) {
            store.updateStatus(status -> status.withLastScheduleTime(time.toString()));
        } else {
            store.create(store.newAgent(name, new AgentSource.Scheduled()));
            store.updateStatus(status -> status.withLastAgent(name).withLastScheduleTime(time.toString()));
        }
    }

    /** The Agent of the previous time is looked up by name, because it may be too new to be in the cache. */
    private static boolean hasOtherUnfinishedRun(SpawnerStore store, String name) {
        Stream<String> cached = store.cachedUnfinishedAgents()
                .filter(agent -> AgentSource.of(agent) instanceof AgentSource.Scheduled)
                .map(agent -> agent.getMetadata().getName());
        return Stream.concat(Stream.of(agentName(store, handledUntil(store))), cached)
                .filter(other -> !other.equals(name))
                .anyMatch(other ->
                        store.agent(other).filter(agent -> !agent.hasEnded()).isPresent());
    }

    static String agentName(SpawnerStore store, Instant time) {
        return store.spawner().getMetadata().getName() + "-" + time.getEpochSecond() / 60;
    }
}
