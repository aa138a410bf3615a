package dev.postern.planner.container;

import dev.postern.crds.Reason;
import dev.postern.planner.plan.InitPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Clones the repositories, and stages the supervisor for the Station's image. It holds the git credentials. */
final class InitContainer implements RunContainer {
    static final String NAME = "init";

    /** Init writes this volume, and the agent's container mounts it read-only. */
    static Mount stage() {
        return Mount.emptyDir("postern-stage", PodPaths.POD.stage());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Role role() {
        return Role.INIT;
    }

    @Override
    public Reason failureReason() {
        return Reason.INIT_FAILED;
    }

    @Override
    public boolean hasLogForUsers() {
        return true;
    }

    @Override
    public boolean isPartOf(ResolvedRun run) {
        return true;
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        List<PlanFile> files = new ArrayList<>(SinkAccess.withPlanFile(PlanFile.plan(this, InitPlans.of(run)), run));
        run.inputs().contents().forEach((key, base64) -> files.add(new PlanFile(key, base64, key)));
        return files;
    }

    @Override
    public List<String> command(ResolvedRun run) {
        return List.of("ai-agent-init");
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        List<Mount> mounts = new ArrayList<>();
        mounts.add(Mount.emptyDir(StationVolumes.WORKSPACE, PodPaths.POD.workspace()));
        mounts.add(stage());
        mounts.addAll(Mount.secretKeys(this, run.recipe()));
        mounts.addAll(SinkAccess.volumes(run.recipe()));
        List<String> inputs = run.inputs().configMaps();
        inputs.forEach(name -> mounts.add(
                Mount.configMap("postern-inputs-" + inputs.indexOf(name), name, PodPaths.POD.inputConfigMap(name))));
        if (run.delivery() != null) {
            mounts.add(CourierContainer.repository());
        }
        if (run.recipe().verifier().isPresent()) {
            mounts.add(VerifierVolumes.workspaceAt(PodPaths.POD.verifierWorkspace()));
        }
        return mounts;
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        return SinkAccess.podName(run.recipe());
    }

    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return SinkAccess.withSecretKeys(
                recipe.repos().stream().flatMap(clone -> clone.remote().secretKey().stream()), recipe);
    }

    @Override
    public ResourceRequirements resources(ResolvedRecipe recipe) {
        return recipe.settings().resources().init();
    }

    /** This also covers pulling the images and mounting the volumes. */
    @Override
    public Duration timeAllowed(ResolvedRecipe recipe) {
        return Duration.ofHours(1);
    }
}
