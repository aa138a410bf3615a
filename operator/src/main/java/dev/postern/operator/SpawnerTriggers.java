package dev.postern.operator;

import dev.postern.operator.spawner.Trigger;
import dev.postern.operator.spawner.issues.IssueTrigger;
import dev.postern.operator.spawner.schedule.ScheduleTrigger;
import java.util.List;

/** The triggers that every spawner runs. If several fail, the spawner's conditions show the first. */
public final class SpawnerTriggers {
    public static final List<Trigger.Factory> ALL = List.of(ScheduleTrigger::new, IssueTrigger::new);

    private SpawnerTriggers() {}
}
