package dev.postern.planner.plan;

import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.resolve.Variables;
import dev.postern.planner.run.PodSettings;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Remote;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a run needs from outside the pod.
 *
 * @param keys those of {@code agent-secrets} that must all exist
 * @param headerKeys those of them that must hold lines of headers
 * @param modelKeys those of which one must exist; empty if the run brings a login of its own, or needs none
 * @param delivery null for a run without it
 */
public record RunRequirements(
        Set<String> keys,
        List<String> headerKeys,
        List<String> modelKeys,
        List<Remote> repos,
        @Nullable CourierPlan delivery) {
    public static RunRequirements of(RunRequest run, PodSettings settings) throws Refusal {
        ResolvedRun resolved = ResolvedRun.of(run, settings);
        RunPlans plans = RunPlans.of(resolved);
        Set<String> keys = new TreeSet<>(plans.agentKeys().keySet());
        keys.addAll(plans.sinks().keys());
        List<String> modelKeys = List.of();
        GatewayPlan gateway = plans.gateway();
        if (gateway != null) {
            keys.addAll(gateway.mapped().values());
            boolean ownLogin = !resolved.stationAgent().getEnvFrom().isEmpty()
                    || Variables.of(run.recipe(), resolved.stationAgent()).names().stream()
                            .anyMatch(gateway.api().keyVariables()::contains);
            modelKeys = ownLogin ? List.of() : gateway.defaultKeys();
        }
        return new RunRequirements(
                keys,
                plans.sinks().keys(),
                modelKeys,
                plans.init().clones().stream().map(InitPlan.Clone::remote).toList(),
                plans.courier());
    }
}
