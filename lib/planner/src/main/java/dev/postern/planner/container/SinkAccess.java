package dev.postern.planner.container;

import dev.postern.common.text.Json;
import dev.postern.planner.plan.SinkPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedSinks;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a container needs to send its events to the recipe's sinks. If there are none, these methods add nothing. */
final class SinkAccess {
    private SinkAccess() {}

    /** Returns a container's own plan, and that of the sinks. */
    static List<PlanFile> withPlanFile(PlanFile own, ResolvedRun run) {
        if (run.recipe().sinks().isEmpty()) {
            return List.of(own);
        }
        SinkPlan sinks = SinkPlans.forOtherContainers(SinkPlans.source(run.identity()), run.recipe());
        return List.of(own, PlanFile.at(PodPaths.POD.sinks(), "sinks.json", Json.write(sinks)));
    }

    /** Returns a container's own keys of {@code agent-secrets}, and those of the sinks. */
    static List<String> withSecretKeys(Stream<String> own, ResolvedRecipe recipe) {
        return Stream.concat(own, recipe.sinks().secretKeys().stream())
                .distinct()
                .toList();
    }

    /** The volume of each file sink, at the path that the sinks' plan names. */
    static List<Mount> volumes(ResolvedRecipe recipe) {
        List<Mount> mounts = new ArrayList<>();
        for (ResolvedSinks.File file : recipe.sinks().files()) {
            VolumeMount mount = file.mount()
                    .edit()
                    .withMountPath(PodPaths.POD.sinkVolume(mounts.size()).toString())
                    .build();
            mounts.add(StationVolumes.isReserved(mount.getName()) ? Mount.emptyDir(mount) : new Mount(mount, null));
        }
        return mounts;
    }

    /** Each event names the pod that it came from. */
    static List<EnvVar> podName(ResolvedRecipe recipe) {
        return recipe.sinks().isEmpty()
                ? List.of()
                : List.of(new EnvVarBuilder()
                        .withName(SinkPlan.POD_VARIABLE)
                        .withNewValueFrom()
                        .withNewFieldRef("v1", "metadata.name")
                        .endValueFrom()
                        .build());
    }
}
