package dev.postern.planner.run;

import dev.postern.planner.field.OptionalText;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.McpServer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A recipe as it runs on one Station, with one model. This part of a run needs no Agent, so it also decides
 * whether a recipe or a Station is ready.
 *
 * @param repos what init clones; the first is the one that is delivered
 * @param gitKeys every key of {@code agent-secrets} that the recipe names as a git credential, even if a broker replaces it
 * @param gatewayModel null for a run that calls no model through the gateway
 * @param delivery null for a recipe without delivery
 */
public record ResolvedRecipe(
        PodSettings settings,
        ResolvedStation station,
        ResolvedAgent agent,
        ResolvedNetwork network,
        @Nullable GatewayModel gatewayModel,
        List<InitPlan.Clone> repos,
        Set<String> gitKeys,
        ResolvedSinks sinks,
        @Nullable DeliverySettings delivery) {

    /** Whether the Station runs Postern's agent image, which has the supervisor and the CLIs already. */
    public boolean usesAgentImage() {
        return OptionalText.of(station.agent().getImage())
                .orElse(settings.image())
                .equals(settings.image());
    }

    /** Where commands start, relative to the workspace. */
    public String directory() {
        return repos.isEmpty() ? "" : repos.getFirst().path();
    }

    public Optional<DeliverySettings.Verifier> verifier() {
        return Optional.ofNullable(delivery).map(DeliverySettings::verifier);
    }

    /** The key of {@code agent-secrets} with which the courier signs commits. */
    public Optional<String> signingKey() {
        return Optional.ofNullable(delivery).map(DeliverySettings::signingKey);
    }

    /** The MCP servers that the agent reaches through the gateway. */
    public List<McpServer> remoteMcpServers() {
        return agent.cli().mcpServers().stream().filter(McpServer::isRemote).toList();
    }

    public boolean needsGateway() {
        return gatewayModel != null
                || !network.rules().isEmpty()
                || !remoteMcpServers().isEmpty();
    }
}
