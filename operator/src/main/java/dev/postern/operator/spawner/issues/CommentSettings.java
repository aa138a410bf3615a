package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.EnabledAt;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.metadata.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records when the settings that read comments were turned on, so that no earlier comment starts a run. */
final class CommentSettings {
    private static final Duration FIRST_POLL_WITHIN = Duration.ofHours(1);

    private CommentSettings() {}

    static void record(SpawnerStore store, Instant now) {
        SpawnerSpec.Issues spec = store.issueSettings();
        EnabledAt before = enabledAt(store);
        String start = start(store.spawner(), now).toString();
        String commands = spec.commands() ? requireNonNullElse(before.commands(), start) : null;
        EnabledAt after = new EnabledAt(
                commands, spec.followUp().comments() ? requireNonNullElse(before.comments(), start) : null);
        store.updateStatus(status -> status.withEnabledAt(after.equals(EnabledAt.NEITHER) ? null : after)
                .withCommands(
                        commands == null
                                ? null
                                : requireNonNullElse(
                                        status.commands(), new SpawnerStatus.Commands(commands, List.of()))));
    }

    static boolean hadCommands(SpawnerStore store, Instant at) {
        return wasOn(enabledAt(store).commands(), at);
    }

    static boolean hadComments(SpawnerStore store, Instant at) {
        return wasOn(enabledAt(store).comments(), at);
    }

    private static boolean wasOn(@Nullable String since, Instant at) {
        return since != null && !at.isBefore(Instant.parse(since));
    }

    private static EnabledAt enabledAt(SpawnerStore store) {
        return requireNonNullElse(store.status().enabledAt(), EnabledAt.NEITHER);
    }

    /** A new spawner has had its settings since it was created. */
    private static Instant start(AgentSpawner spawner, Instant now) {
        return Objects.equals(spawner.getMetadata().getGeneration(), 1L)
                        && Timestamps.created(spawner).plus(FIRST_POLL_WITHIN).isAfter(now)
                ? Timestamps.created(spawner)
                : now.truncatedTo(ChronoUnit.SECONDS);
    }
}
