package dev.postern.planner.plan;

import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedSinks;
import dev.postern.planner.run.RunIdentity;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes the sinks' plan, which differs by container only in where the volumes of file sinks are mounted. */
public final class SinkPlans {
    private SinkPlans() {}

    public static SinkPlan.Source source(RunIdentity run) {
        return new SinkPlan.Source(run.name(), run.station(), run.taskId(), run.namespace());
    }

    /** The agent's container has each volume where the Station mounts it. */
    public static SinkPlan forAgent(SinkPlan.Source source, ResolvedRecipe recipe) {
        return plan(
                source,
                recipe,
                index -> StationVolumes.pathOf(recipe.sinks().files().get(index).mount()));
    }

    /** The other containers have each volume at {@link PodPaths#sinkVolume}. */
    public static SinkPlan forOtherContainers(SinkPlan.Source source, ResolvedRecipe recipe) {
        return plan(source, recipe, PodPaths.POD::sinkVolume);
    }

    private static SinkPlan plan(SinkPlan.Source source, ResolvedRecipe recipe, IntFunction<Path> volume) {
        List<ResolvedSinks.File> files = recipe.sinks().files();
        return new SinkPlan(
                source,
                recipe.sinks().http(),
                IntStream.range(0, files.size())
                        .mapToObj(index -> new SinkPlan.File(
                                volume.apply(index).toString(),
                                files.get(index).path().toString()))
                        .toList(),
                recipe.settings().network());
    }
}
