package dev.postern.planner.container;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.planner.plan.CourierPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks the agent's commits, pushes them and opens the pull request. It holds the first repository's credential and the signing key. */
final class CourierContainer implements RunContainer {
    static final String NAME = "courier";

    /** Init copies the clone's objects here. The agent's container never mounts this volume. */
    static Mount repository() {
        return Mount.emptyDir("courier", PodPaths.POD.courier());
    }

    /** The supervisor writes its bundles here. */
    static Mount outbox() {
        return Mount.emptyDir("outbox", PodPaths.POD.outbox());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Role role() {
        return Role.SUPPORT;
    }

    @Override
    public Reason failureReason() {
        return Reason.DELIVERY_FAILED;
    }

    @Override
    public boolean hasLogForUsers() {
        return true;
    }

    @Override
    public boolean uploadsToArchive() {
        return true;
    }

    @Override
    public boolean isPartOf(ResolvedRun run) {
        return run.delivery() != null;
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        return SinkAccess.withPlanFile(PlanFile.plan(this, CourierPlans.of(run, requireNonNull(run.delivery()))), run);
    }

    @Override
    public List<String> command(ResolvedRun run) {
        return List.of("ai-agent-init");
    }

    @Override
    public List<String> args() {
        return List.of("courier");
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        List<Mount> mounts = new ArrayList<>();
        mounts.add(outbox().readOnly());
        mounts.add(repository());
        mounts.add(Mount.emptyDir("postern-courier-tmp", Path.of("/tmp")));
        mounts.addAll(Mount.secretKeys(this, run.recipe()));
        mounts.addAll(SinkAccess.volumes(run.recipe()));
        mounts.addAll(ScannedSecrets.mounts(run.recipe()));
        CourierPlan.FromKeptWork fromKeptWork = run.keptWork();
        if (fromKeptWork != null && fromKeptWork.secret() != null) {
            mounts.add(Mount.secret("postern-kept", fromKeptWork.secret(), List.of(), PodPaths.POD.kept()));
        }
        return mounts;
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        return SinkAccess.podName(run.recipe());
    }

    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        Stream<String> gitKey = recipe.repos().stream().limit(1).flatMap(repo -> repo.remote().secretKey().stream());
        return SinkAccess.withSecretKeys(Stream.concat(gitKey, recipe.signingKey().stream()), recipe);
    }

    @Override
    public ResourceRequirements resources(ResolvedRecipe recipe) {
        return recipe.settings().resources().courier();
    }

    @Override
    public Duration timeAllowed(ResolvedRecipe recipe) {
        return requireNonNull(recipe.delivery()).timeout();
    }
}
