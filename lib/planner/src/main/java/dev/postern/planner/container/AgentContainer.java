package dev.postern.planner.container;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.planner.plan.AgentPlans;
import dev.postern.planner.plan.SinkPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Runs the supervisor and the agent CLI in the Station's image. It holds no git credential and no model key. */
final class AgentContainer implements RunContainer {
    static final String NAME = ResolvedStation.AGENT_CONTAINER;

    private static final String SINKS = "agent-sinks.json";

    /** After the agent's deadline, the supervisor needs time to bundle the commits. */
    private static final Duration BUNDLING = Duration.ofMinutes(5);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Role role() {
        return Role.AGENT;
    }

    @Override
    public Reason failureReason() {
        return Reason.AGENT_FAILED;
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
        return run.keptWork() == null;
    }

    @Override
    public List<PlanFile> planFiles(ResolvedRun run) {
        List<PlanFile> files = new ArrayList<>(List.of(
                PlanFile.plan(this, AgentPlans.of(run)),
                PlanFile.at(PodPaths.POD.prompt(), "prompt", run.prompt()),
                PlanFile.at(
                        PodPaths.POD.rules(),
                        "rules.json",
                        run.recipe().agent().model().cli().readOnlySettings())));
        StationImage.passwd(run.recipe().station()).ifPresent(files::add);
        if (!run.recipe().sinks().isEmpty()) {
            // A sink's address may be a credential, and the agent could read a file.
            files.add(new PlanFile(
                    SINKS, Json.write(SinkPlans.forAgent(SinkPlans.source(run.identity()), run.recipe())), null));
        }
        return files;
    }

    @Override
    public List<String> command(ResolvedRun run) {
        return StationImage.command(run.recipe());
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        List<Mount> mounts =
                new ArrayList<>(StationImage.mounts(this, run.recipe().station()));
        StationVolumes.shared().stream().map(Mount::emptyDir).forEach(mounts::add);
        if (run.delivery() != null) {
            mounts.add(CourierContainer.outbox());
        }
        List<String> skills = run.recipe().agent().skillConfigMaps();
        skills.forEach(name ->
                mounts.add(Mount.configMap("postern-skills-" + skills.indexOf(name), name, PodPaths.POD.skills(name))));
        return mounts;
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        List<EnvVar> variables = new ArrayList<>(
                StationImage.env(run.recipe().agent().environment().agent().station(), secretKeys(run.recipe())));
        if (!run.recipe().sinks().isEmpty()) {
            variables.add(StationImage.fromSecret(SinkPlan.VARIABLE, planSecret, SINKS));
        }
        variables.addAll(SinkAccess.podName(run.recipe()));
        return variables;
    }

    /** The supervisor keeps the sinks' keys to itself. */
    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return SinkAccess.withSecretKeys(
                exposedKeys(recipe).stream().map(ExposedKey::key).sorted(), recipe);
    }

    @Override
    public List<ExposedKey> exposedKeys(ResolvedRecipe recipe) {
        List<ExposedKey> keys = new ArrayList<>();
        recipe.agent()
                .environment()
                .agent()
                .mapped()
                .forEach((name, key) -> keys.add(new ExposedKey(key, name, "resources.secrets")));
        keys.addAll(ExposedKey.of(recipe.agent().cli().mcpServers().stream()
                .filter(server -> !server.isRemote())
                .toList()));
        return keys;
    }

    /** The chart's defaults apply only to resources that the Station does not name, since a default request could exceed the Station's limit. */
    @Override
    public ResourceRequirements resources(ResolvedRecipe recipe) {
        ResourceRequirements own =
                requireNonNullElse(recipe.station().agent().getResources(), new ResourceRequirements());
        ResourceRequirements defaults = recipe.settings().resources().agent();
        Set<String> named = new HashSet<>(own.getRequests().keySet());
        named.addAll(own.getLimits().keySet());
        return own.edit()
                .addToRequests(without(named, defaults.getRequests()))
                .addToLimits(without(named, defaults.getLimits()))
                .build();
    }

    @Override
    public Duration timeAllowed(ResolvedRecipe recipe) {
        return recipe.station().deadline().plus(BUNDLING);
    }

    @Override
    public Container template(ResolvedRecipe recipe) {
        return StationImage.template(recipe);
    }

    private static Map<String, Quantity> without(Set<String> names, Map<String, Quantity> quantities) {
        Map<String, Quantity> rest = new TreeMap<>(quantities);
        rest.keySet().removeAll(names);
        return rest;
    }
}
