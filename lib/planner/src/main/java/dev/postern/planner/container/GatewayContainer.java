package dev.postern.planner.container;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Adds the model's key to the agent's calls, and counts their tokens. It holds no git credential. */
final class GatewayContainer implements RunContainer {
    static final String NAME = "gateway";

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
        return Reason.GATEWAY_FAILED;
    }

    @Override
    public boolean hasLogForUsers() {
        return false;
    }

    @Override
    public boolean isPartOf(ResolvedRun run) {
        return run.recipe().gateway() != null;
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        return List.of(
                PlanFile.plan(this, requireNonNull(run.recipe().gateway()).plan()));
    }

    @Override
    public List<String> command(ResolvedRun run) {
        return List.of("ai-agent-gateway");
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        List<Mount> mounts = new ArrayList<>();
        mounts.add(Mount.emptyDir("postern-gateway-tmp", Path.of("/tmp")));
        mounts.addAll(Mount.secretKeys(this, run.recipe()));
        return mounts;
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        return requireNonNull(run.recipe().gateway()).variables().station();
    }

    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return recipe.gateway() == null ? List.of() : recipe.gateway().secretKeys();
    }

    @Override
    public ResourceRequirements resources(ResolvedRecipe recipe) {
        return recipe.settings().resources().gateway();
    }

    /** It ends when the agent does. */
    @Override
    public Duration timeAllowed(ResolvedRecipe recipe) {
        return Duration.ZERO;
    }
}
