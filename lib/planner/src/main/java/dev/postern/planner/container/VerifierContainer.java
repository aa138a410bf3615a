package dev.postern.planner.container;

import static java.util.stream.Collectors.toMap;

import dev.postern.crds.Reason;
import dev.postern.planner.plan.VerifierPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs the recipe's setup and checks in the Station's image. It holds no git credential, model key or signing key. */
final class VerifierContainer implements RunContainer {
    static final String NAME = "verifier";

    /** The verifier is idle while the agent works, and the agent while the verifier does, so the agent's requests serve both. */
    private static final Map<String, Quantity> DEFAULT_REQUESTS = Map.of(
            "cpu", new Quantity("10m"), "memory", new Quantity("64Mi"), "ephemeral-storage", new Quantity("16Mi"));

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
        return Reason.VERIFIER_FAILED;
    }

    /** The other logs have each check's result, and the part of its output that explains a failure. */
    @Override
    public boolean hasLogForUsers() {
        return false;
    }

    @Override
    public boolean uploadsToArchive() {
        return true;
    }

    @Override
    public boolean isPartOf(ResolvedRun run) {
        return run.recipe().verifier().isPresent();
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        VerifierVolumes volumes = VerifierVolumes.of(run.recipe());
        PlanFile plan = PlanFile.plan(
                this,
                VerifierPlans.of(
                        run,
                        volumes.writable().stream().map(Mount::path).toList(),
                        volumes.readOnly().stream().map(Mount::path).toList()));
        return Stream.concat(Stream.of(plan), StationImage.passwd(run.recipe().station()).stream())
                .toList();
    }

    @Override
    public List<String> command(ResolvedRun run) {
        return StationImage.command(run.recipe());
    }

    @Override
    public List<String> args() {
        return List.of(NAME);
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        VerifierVolumes volumes = VerifierVolumes.of(run.recipe());
        List<Mount> mounts =
                new ArrayList<>(StationImage.mounts(this, run.recipe().station()));
        mounts.add(CourierContainer.repository()
                .only(PodPaths.POD.baseRepository())
                .readOnly());
        mounts.add(VerifierVolumes.workspaceAt(PodPaths.POD.workspace()));
        mounts.addAll(volumes.writable());
        mounts.addAll(volumes.readOnly());
        // As in the agent's container, a Station's mount replaces ours at the same path.
        return List.copyOf(mounts.stream()
                .collect(toMap(Mount::path, mount -> mount, (_, later) -> later, LinkedHashMap::new))
                .values());
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        return StationImage.env(VerifierPlans.variables(run.recipe()).station(), secretKeys(run.recipe()));
    }

    /** The agent gets each of these too, so the rules for its keys cover them. */
    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return VerifierPlans.variables(recipe).mapped().values().stream()
                .distinct()
                .sorted()
                .toList();
    }

    /** A default limit is raised, or a default request lowered, wherever the request would otherwise exceed the limit. */
    @Override
    public ResourceRequirements resources(ResolvedRecipe recipe) {
        ResourceRequirements own = recipe.verifier().orElseThrow().resources();
        Map<String, Quantity> limits =
                new TreeMap<>(new AgentContainer().resources(recipe).getLimits());
        limits.keySet().retainAll(DEFAULT_REQUESTS.keySet());
        own.getRequests()
                .forEach((name, request) ->
                        limits.computeIfPresent(name, (_, limit) -> Collections.max(List.of(limit, request))));
        limits.putAll(own.getLimits());
        Map<String, Quantity> requests = new TreeMap<>(DEFAULT_REQUESTS);
        limits.forEach((name, limit) ->
                requests.computeIfPresent(name, (_, request) -> Collections.min(List.of(request, limit))));
        requests.putAll(own.getRequests());
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    /** The agent's deadline covers every round but the checks of the last. */
    @Override
    public Duration timeAllowed(ResolvedRecipe recipe) {
        return recipe.verifier().orElseThrow().timeout();
    }

    /** The root file system is always read-only, since the verifier could not undo what a check wrote there. */
    @Override
    public Container template(ResolvedRecipe recipe) {
        Container agent = StationImage.template(recipe);
        return new ContainerBuilder()
                .withImage(agent.getImage())
                .withImagePullPolicy(agent.getImagePullPolicy())
                .withEnvFrom(agent.getEnvFrom())
                .withSecurityContext(ResolvedStation.securityOf(agent)
                        .edit()
                        .withReadOnlyRootFilesystem(true)
                        .build())
                .build();
    }
}
