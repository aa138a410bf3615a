package dev.postern.protocol.plan;

import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.command.ShellStep;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the verifier does. The checks can read this, so it holds no secret.
 *
 * @param directory the first repository, relative to the workspace
 * @param setup null if the recipe has none
 * @param writableFolders every folder besides the workspace that a check can write to
 * @param readOnlyMounts the Station's mounts, some of which may be inside those folders
 * @param closedNetwork null if the network is unrestricted
 * @param gateway null unless the verifier itself must open the gateway, because the pod has no supervisor
 */
public record VerifierPlan(
        String directory,
        EnvironmentPlan environment,
        @Nullable ShellStep setup,
        List<ShellStep> checks,
        List<String> writableFolders,
        List<String> readOnlyMounts,
        @Nullable ClosedNetwork closedNetwork,
        AgentPlan.@Nullable Gateway gateway,
        int controlPort) {

    /** @param proxy null for a run that has no gateway */
    public record ClosedNetwork(@Nullable URI proxy) {}
}
