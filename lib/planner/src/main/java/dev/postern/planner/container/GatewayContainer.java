package dev.postern.planner.container;

import dev.postern.crds.Reason;
import dev.postern.planner.plan.GatewayPlans;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The agent's way to its model, its MCP servers and its allowed hosts. It holds no git credential. */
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
        return run.usesStation() && run.recipe().needsGateway();
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        return List.of(PlanFile.plan(this, GatewayPlans.of(run.recipe())));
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
        GatewayModel model = run.recipe().gatewayModel();
        return model == null ? List.of() : model.variables().station();
    }

    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return Stream.concat(
                        Stream.ofNullable(recipe.gatewayModel()).flatMap(model -> model.secretKeys().stream()),
                        exposedKeys(recipe).stream().map(ExposedKey::key))
                .distinct()
                .toList();
    }

    /** An MCP server is sent its headers, and is not trusted with any other credential. */
    @Override
    public List<ExposedKey> exposedKeys(ResolvedRecipe recipe) {
        return ExposedKey.of(recipe.remoteMcpServers());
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
