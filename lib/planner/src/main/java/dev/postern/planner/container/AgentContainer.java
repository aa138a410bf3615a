package dev.postern.planner.container;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.plan.AgentPlans;
import dev.postern.planner.plan.SinkPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs the supervisor and the agent CLI in the Station's image. It holds no git credential and no model key. */
final class AgentContainer implements RunContainer {
    static final String NAME = ResolvedStation.AGENT_CONTAINER;

    private static final String PASSWD = "passwd";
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
        if (run.recipe().station().uid() != null) {
            files.add(new PlanFile(PASSWD, passwd(run.recipe().station()), PASSWD));
        }
        if (!run.recipe().sinks().isEmpty()) {
            // A sink's address may be a credential, and the agent could read a file.
            files.add(new PlanFile(
                    SINKS, Json.write(SinkPlans.forAgent(SinkPlans.source(run.identity()), run.recipe())), null));
        }
        return files;
    }

    @Override
    public List<String> command(ResolvedRun run) {
        Path runtime =
                (run.recipe().usesAgentImage() ? PodPaths.POD.installation() : PodPaths.POD.stage()).resolve("runtime");
        return List.of(runtime + "/busybox", "sh", runtime + "/supervise");
    }

    @Override
    public List<Mount> mounts(ResolvedRun run) {
        List<Mount> mounts = new ArrayList<>();
        // A platform that chooses the user also adds it to this file, unless something is mounted there.
        if (run.recipe().station().uid() != null) {
            mounts.add(Mount.planFileAt(this, PASSWD, Path.of("/etc/passwd")));
        }
        mounts.add(InitContainer.stage().readOnly());
        StationVolumes.shared().stream().map(Mount::emptyDir).forEach(mounts::add);
        if (run.delivery() != null) {
            mounts.add(CourierContainer.outbox());
        }
        return mounts;
    }

    @Override
    public List<EnvVar> env(ResolvedRun run, String planSecret) {
        List<EnvVar> variables =
                new ArrayList<>(run.recipe().agent().environment().agent().station());
        if (variables.stream().noneMatch(variable -> "HOME".equals(variable.getName()))) {
            variables.addFirst(new EnvVar("HOME", StationVolumes.HOME.toString(), null));
        }
        secretKeys(run.recipe())
                .forEach(key -> variables.add(fromSecret(AgentPlan.SECRET_VARIABLE_PREFIX + key, Api.SECRET, key)));
        if (!run.recipe().sinks().isEmpty()) {
            variables.add(fromSecret(SinkPlan.VARIABLE, planSecret, SINKS));
        }
        variables.addAll(SinkAccess.podName(run.recipe()));
        return variables;
    }

    /** The supervisor keeps the sinks' keys to itself. */
    @Override
    public List<String> secretKeys(ResolvedRecipe recipe) {
        return Stream.concat(
                        exposedKeys(recipe).stream()
                                .map(ExposedKey::key)
                                .distinct()
                                .sorted(),
                        recipe.sinks().secretKeys().stream())
                .toList();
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
        ContainerBuilder agent = recipe.station().agent().edit().withWorkingDir(null);
        if (OptionalText.of(agent.getImage()).isEmpty()) {
            agent.withImage(recipe.settings().image())
                    .withImagePullPolicy(recipe.settings().imagePullPolicy());
        }
        return agent.build();
    }

    /** Java and ssh take the home folder from this file and not from HOME, and the image's own would be read-only. */
    private static String passwd(ResolvedStation station) {
        return "root:x:0:0:root:/root:/bin/sh\nagent:x:" + station.uid() + ":" + requireNonNullElse(station.gid(), 0L)
                + ":agent:" + StationVolumes.HOME + ":/bin/sh\n";
    }

    /** The reference is optional, so that the supervisor can report which key is missing. */
    private static EnvVar fromSecret(String name, String secret, String key) {
        return new EnvVarBuilder()
                .withName(name)
                .withNewValueFrom()
                .withNewSecretKeyRef(key, secret, true)
                .endValueFrom()
                .build();
    }

    private static Map<String, Quantity> without(Set<String> names, Map<String, Quantity> quantities) {
        Map<String, Quantity> rest = new TreeMap<>(quantities);
        rest.keySet().removeAll(names);
        return rest;
    }
}
