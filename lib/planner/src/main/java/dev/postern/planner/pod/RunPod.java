package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Api;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.plan.RunPlans;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The Station's pod with our containers in it. No text of a user or a recipe is in it: that is all in the plan. */
record RunPod(ResolvedRun resolved, RunPlans plans, String planSecret) {
    /** The hour that a pod may take to start, and time to bundle. Its deadline is a last resort, for when the operator is away. */
    private static final Duration SLACK = Duration.ofMinutes(65);

    PodSpec render(Volumes volumes) {
        PodSpec station = resolved.stationPod();
        PodSettings settings = resolved.settings();
        List<Container> initContainers = new ArrayList<>(
                List.of(ours(RunContainers.INIT, settings.resources().init(), volumes.forInit())
                        .withEnv(podName())
                        .build()));
        List<Container> containers = new ArrayList<>();
        if (plans.courier() != null) {
            // First, because the kubelet starts containers in order, and the supervisor waits for this one.
            containers.add(
                    ours(RunContainers.COURIER, settings.resources().courier(), volumes.forCourier(plans.courier()))
                            .withArgs("courier")
                            .withEnv(podName())
                            .build());
        }
        if (plans.gateway() != null) {
            containers.add(ours(RunContainers.GATEWAY, settings.resources().gateway(), volumes.forGateway())
                    .withCommand("ai-agent-gateway")
                    .withEnv(resolved.environment().gateway().station())
                    .build());
        }
        List<Volume> stationVolumes = station.getVolumes().stream()
                .filter(volume -> plans.sinks().files().stream()
                        .anyMatch(file -> file.mount().getName().equals(volume.getName())))
                .toList();
        // A redelivery takes only its place in the cluster, and the volumes of file sinks, from the Station.
        if (plans.kept() == null) {
            station.getInitContainers().stream()
                    .map(SecurityContexts::withDefaults)
                    .forEach(initContainers::add);
            station.getContainers()
                    .forEach(container -> containers.add(
                            container.equals(resolved.stationAgent())
                                    ? agent(volumes)
                                    : SecurityContexts.withDefaults(container)));
            stationVolumes = station.getVolumes();
        }
        long seconds = SLACK.toSeconds()
                + plans.agent().deadlineSeconds()
                + (plans.courier() == null ? 0 : plans.courier().timeoutSeconds());

        return station.edit()
                .withInitContainers(initContainers)
                .withContainers(containers)
                .withVolumes(stationVolumes)
                .addAllToVolumes(volumes.used())
                .withImagePullSecrets(
                        Stream.concat(station.getImagePullSecrets().stream(), settings.imagePullSecrets().stream())
                                .distinct()
                                .toList())
                .withSecurityContext(SecurityContexts.forPod(station))
                .withRestartPolicy("Never")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(requireNonNullElse(station.getEnableServiceLinks(), false))
                .withActiveDeadlineSeconds(requireNonNullElse(station.getActiveDeadlineSeconds(), seconds))
                .build();
    }

    private SecurityContexts.User user() {
        return SecurityContexts.user(resolved.stationPod(), resolved.stationAgent());
    }

    private ContainerBuilder ours(String name, ResourceRequirements resources, List<VolumeMount> mounts) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(resolved.settings().image())
                .withImagePullPolicy(resolved.settings().imagePullPolicy())
                .withCommand("ai-agent-init")
                .withResources(resources)
                .withVolumeMounts(mounts)
                .withSecurityContext(SecurityContexts.strict(new SecurityContext(), user()));
    }

    private Container agent(Volumes volumes) {
        Container stationAgent = resolved.stationAgent();
        PodSettings settings = resolved.settings();
        Path runtime = (plans.init().staged().isEmpty() ? PodPaths.POD.installation() : PodPaths.POD.stage())
                .resolve("runtime");
        ContainerBuilder agent = stationAgent.edit();
        if (RunRequest.given(stationAgent.getImage()).isEmpty()) {
            agent.withImage(settings.image()).withImagePullPolicy(settings.imagePullPolicy());
        }
        return agent.withCommand(runtime + "/busybox", "sh", runtime + "/supervise")
                .withArgs(List.of())
                .withWorkingDir(null)
                .withEnv(variables())
                .withResources(resources())
                .withVolumeMounts(volumes.forAgent(stationAgent.getVolumeMounts()))
                .withSecurityContext(SecurityContexts.strict(SecurityContexts.of(stationAgent), user()))
                .build();
    }

    private List<EnvVar> variables() {
        List<EnvVar> variables = new ArrayList<>(resolved.environment().agent().station());
        if (variables.stream().noneMatch(variable -> "HOME".equals(variable.getName()))) {
            variables.addFirst(new EnvVar("HOME", Volumes.HOME, null));
        }
        // Optional, so that the supervisor can say what is missing.
        Stream.concat(plans.agentKeys().keySet().stream(), plans.sinks().keys().stream())
                .forEach(key -> variables.add(fromSecret(AgentPlan.CARRIER + key, Api.SECRET, key)));
        if (!plans.sinks().isEmpty()) {
            variables.add(fromSecret(SinkPlan.VARIABLE, planSecret, RunManifests.AGENT_SINKS));
        }
        variables.addAll(podName());
        return variables;
    }

    private static EnvVar fromSecret(String name, String secret, String key) {
        return new EnvVarBuilder()
                .withName(name)
                .withNewValueFrom()
                .withNewSecretKeyRef(key, secret, true)
                .endValueFrom()
                .build();
    }

    /** For the source of the sinks' events. */
    private List<EnvVar> podName() {
        return plans.sinks().isEmpty()
                ? List.of()
                : List.of(new EnvVarBuilder()
                        .withName(SinkPlan.POD_VARIABLE)
                        .withNewValueFrom()
                        .withNewFieldRef("v1", "metadata.name")
                        .endValueFrom()
                        .build());
    }

    /** A default request beside the Station's own limit, or the reverse, could contradict it. */
    private ResourceRequirements resources() {
        ResourceRequirements own =
                requireNonNullElse(resolved.stationAgent().getResources(), new ResourceRequirements());
        ResourceRequirements defaults = resolved.settings().resources().agent();
        Set<String> named = Stream.concat(own.getRequests().keySet().stream(), own.getLimits().keySet().stream())
                .collect(toSet());
        return own.edit()
                .addToRequests(without(named, defaults.getRequests()))
                .addToLimits(without(named, defaults.getLimits()))
                .build();
    }

    private static Map<String, Quantity> without(Set<String> names, Map<String, Quantity> quantities) {
        Map<String, Quantity> rest = new TreeMap<>(quantities);
        rest.keySet().removeAll(names);
        return rest;
    }
}
