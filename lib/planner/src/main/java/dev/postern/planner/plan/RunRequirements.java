package dev.postern.planner.plan;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.Capability;
import dev.postern.planner.run.ResolvedGateway;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Remote;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
 */
public record RunRequirements(
        Set<String> keys,
        List<String> headerKeys,
        List<String> modelKeys,
        List<Remote> repos,
        @Nullable CourierPlan delivery,
        @Nullable Model model) {
    /**
     * How the gateway would call the model.
     *
     * @param gateway the gateway's plan, with the Station's variables added; null if they cannot be known from outside the pod
     * @param obstacle why they cannot
     */
    public record Model(@Nullable GatewayPlan gateway, String obstacle) {}

    public static RunRequirements of(ResolvedRun run) {
        ResolvedRecipe recipe = run.recipe();
        Set<String> keys = new TreeSet<>(recipe.sinks().secretKeys());
        keys.addAll(recipe.agent().environment().agent().mapped().values());
        recipe.agent()
                .cli()
                .mcpServers()
                .forEach(server -> keys.addAll(server.secrets().values()));
        List<Remote> repos =
                InitPlans.of(run).clones().stream().map(InitPlan.Clone::remote).toList();
        repos.forEach(repo -> repo.secretKey().ifPresent(keys::add));
        List<String> modelKeys = List.of();
        ResolvedGateway gateway = recipe.gateway();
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
                recipe.agent().model().has(Capability.MODEL_CALLS) ? model(recipe) : null);
    }

    private static Model model(ResolvedRecipe recipe) {
        ResolvedGateway gateway = recipe.gateway();
        if (gateway == null) {
            return new Model(null, recipe.agent().models().ofRun().bypassedBy() + " bypasses the gateway");
        }
        if (!recipe.station().agent().getEnvFrom().isEmpty()) {
            return new Model(null, "the Station's envFrom may set another key or base URL");
        }
        GatewayPlan plan = gateway.plan();
        Map<String, String> values = new HashMap<>();
        for (EnvVar variable : gateway.variables().station()) {
            if (variable.getValueFrom() != null) {
                return new Model(null, "the Station takes " + variable.getName() + " from another object");
            }
            values.put(variable.getName(), requireNonNullElse(variable.getValue(), ""));
        }
        values.putAll(plan.values());
        return new Model(
                new GatewayPlan(
                        plan.api(),
                        values,
                        plan.mapped(),
                        plan.defaultKeys(),
                        plan.allowsWeb(),
                        plan.limits(),
                        plan.prices(),
                        plan.overloadSeconds(),
                        plan.controlPort()),
                "");
    }

    private static boolean mayHaveOwnKey(ResolvedRecipe recipe, ResolvedGateway gateway) {
        Container agent = recipe.station().agent();
        return !agent.getEnvFrom().isEmpty()
                || Stream.concat(
                                gateway.variables().names().stream(),
                                agent.getEnv().stream().map(Variables::nameOf))
                        .anyMatch(gateway.plan().api().keyVariables()::contains);
    }
}
