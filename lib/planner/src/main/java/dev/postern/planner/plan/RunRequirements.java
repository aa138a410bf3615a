package dev.postern.planner.plan;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.Capability;
import dev.postern.common.hosts.Destination;
import dev.postern.common.hosts.HostRule;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.remote.Remote;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run needs from outside its pod, for the plugin's doctor to check.
 *
 * @param keys the keys of {@code agent-secrets} that must all exist
 * @param headerKeys those of them that must hold lines of headers
 * @param modelKeys the keys of which one must exist; empty if the run gets its model key elsewhere, or needs none
 * @param delivery null for a run without it
 * @param model null for a run that calls no model
 * @param hosts what the gateway must be able to reach for the agent
 */
public record RunRequirements(
        Set<String> keys,
        List<String> headerKeys,
        List<String> modelKeys,
        List<Remote> repos,
        @Nullable CourierPlan delivery,
        @Nullable Model model,
        List<HostRule> hosts,
        List<String> configMaps) {
    /**
     * How the gateway would call the model.
     *
     * @param gateway null if the call cannot be known from outside the pod
     * @param obstacle why it cannot
     */
    public record Model(String id, @Nullable ModelPlan gateway, Map<String, String> stationVariables, String obstacle) {
        private static Model unknown(String id, String obstacle) {
            return new Model(id, null, Map.of(), obstacle);
        }

        /** Returns the id as a provider lists it; empty for an alias, which has no version. */
        public Optional<String> fullId() {
            return Optional.of(id.replaceFirst("\\[\\w+]$", "")).filter(name -> name.matches(".*\\d.*"));
        }
    }

    public static RunRequirements of(ResolvedRun run) {
        ResolvedRecipe recipe = run.recipe();
        Set<String> keys = new TreeSet<>(recipe.sinks().secretKeys());
        keys.addAll(recipe.agent().environment().agent().mapped().values());
        recipe.agent()
                .cli()
                .mcpServers()
                .forEach(server -> keys.addAll(server.secrets().values()));
        List<Remote> repos = InitPlans.of(run).remotes();
        repos.forEach(repo -> repo.secretKey().ifPresent(keys::add));
        recipe.signingKey().ifPresent(keys::add);
        List<String> modelKeys = List.of();
        GatewayModel gateway = recipe.gatewayModel();
        if (gateway != null) {
            keys.addAll(gateway.variables().mapped().values());
            modelKeys =
                    mayHaveOwnKey(recipe, gateway) ? List.of() : gateway.plan().defaultKeys();
        }
        return new RunRequirements(
                keys,
                recipe.sinks().secretKeys(),
                modelKeys,
                repos,
                run.delivery() == null ? null : CourierPlans.of(run, run.delivery()),
                recipe.agent().model().has(Capability.MODEL_CALLS) ? model(recipe) : null,
                Stream.concat(
                                recipe.network().rules().stream(),
                                recipe.remoteMcpServers().stream()
                                        .flatMap(server -> Destination.of(URI.create(server.target())).stream())
                                        .map(HostRule.Exact::new))
                        .distinct()
                        .toList(),
                recipe.agent().skillConfigMaps());
    }

    private static Model model(ResolvedRecipe recipe) {
        String id = recipe.agent().cli().model();
        GatewayModel gateway = recipe.gatewayModel();
        if (gateway == null) {
            return Model.unknown(id, recipe.agent().models().ofRun().bypassedBy() + " bypasses the gateway");
        }
        if (!recipe.station().agent().getEnvFrom().isEmpty()) {
            return Model.unknown(id, "the Station's envFrom may set another key or base URL");
        }
        Map<String, String> values = new HashMap<>();
        for (EnvVar variable : gateway.variables().station()) {
            if (variable.getValueFrom() != null) {
                return Model.unknown(id, "the Station takes " + variable.getName() + " from another object");
            }
            values.put(variable.getName(), requireNonNullElse(variable.getValue(), ""));
        }
        return new Model(id, gateway.plan(), values, "");
    }

    private static boolean mayHaveOwnKey(ResolvedRecipe recipe, GatewayModel gateway) {
        Container agent = recipe.station().agent();
        return !agent.getEnvFrom().isEmpty()
                || Stream.concat(
                                gateway.variables().names().stream(),
                                agent.getEnv().stream().map(Variables::nameOf))
                        .anyMatch(gateway.plan().api().keyVariables()::contains);
    }
}
