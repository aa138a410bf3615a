package dev.postern.planner.validate;

import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses the Stations in which the agent would not be confined. */
public final class StationRules {

    private StationRules() {}

    public static Container agentContainer(PodTemplateSpec template) throws Refusal {
        return Stream.ofNullable(template.getSpec())
                .flatMap(pod -> pod.getContainers().stream())
                .filter(container -> RunContainers.AGENT.equals(container.getName()))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Reason.NO_AGENT_CONTAINER,
                        "template.spec.containers",
                        "the Station's template has no container named agent"));
    }

    static List<Container> containers(PodSpec pod) {
        return Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .toList();
    }

    public static void check(ResolvedStation station) throws Refusal {
        PodSpec pod = station.pod();
        checkNames(pod);
        checkPod(pod);
        checkAgent(station);
    }

    private static void checkNames(PodSpec pod) throws Refusal {
        for (Volume volume : pod.getVolumes()) {
            reservedIf(StationVolumes.isReserved(volume.getName()), "has a volume named " + volume.getName());
        }
        for (Container container : containers(pod)) {
            reservedIf(
                    container.getName() == null
                            || RunContainers.named(container.getName())
                                    .filter(ours -> ours.role() != RunContainer.Role.AGENT)
                                    .isPresent(),
                    "has a container named " + container.getName());
            for (VolumeMount mount : container.getVolumeMounts()) {
                reservedIf(
                        StationVolumes.isReserved(mount.getName())
                                && StationVolumes.shared().stream()
                                        .noneMatch(shared -> shared.getName().equals(mount.getName())),
                        "mounts the volume " + mount.getName());
            }
        }
    }

    private static void checkPod(PodSpec pod) throws Refusal {
        unsafeIf(isSet(pod.getHostNetwork()), "hostNetwork");
        unsafeIf(isSet(pod.getHostPID()), "hostPID");
        unsafeIf(isSet(pod.getHostIPC()), "hostIPC");
        unsafeIf(isSet(pod.getShareProcessNamespace()), "shareProcessNamespace");
        unsafeIf(isSet(pod.getAutomountServiceAccountToken()), "automountServiceAccountToken");
        for (Volume volume : pod.getVolumes()) {
            unsafeIf(volume.getHostPath() != null, "a hostPath volume");
            // A token for another audience, such as a cloud's, is of no use against the API server.
            boolean apiToken = Stream.ofNullable(volume.getProjected())
                    .flatMap(projected -> projected.getSources().stream())
                    .flatMap(source -> Stream.ofNullable(source.getServiceAccountToken()))
                    .anyMatch(token -> RunRequest.given(token.getAudience()).isEmpty());
            unsafeIf(apiToken, "a service-account token without an audience");
        }
        for (Container container : containers(pod)) {
            unsafeIf(
                    isSet(ResolvedStation.securityOf(container).getPrivileged()),
                    "a privileged container, " + container.getName());
        }
    }

    private static void checkAgent(ResolvedStation station) throws Refusal {
        Container agent = station.agent();
        // What the kubelet executes in the container is outside the supervisor, and open to the agent.
        boolean execProbe = Stream.of(agent.getLivenessProbe(), agent.getReadinessProbe(), agent.getStartupProbe())
                .anyMatch(probe -> probe != null && probe.getExec() != null);
        unsafeIf(execProbe, "an exec probe on agent");
        unsafeIf(agent.getLifecycle() != null, "a lifecycle hook on agent");
        unsafeIf(agent.getRestartPolicy() != null, "a restartPolicy on agent");
        SecurityContext security = ResolvedStation.securityOf(agent);
        unsafeIf(station.uid() == 0, "root as the agent's user");
        unsafeIf(isSet(security.getAllowPrivilegeEscalation()), "allowPrivilegeEscalation on agent");
        unsafeIf(
                security.getCapabilities() != null
                        && !security.getCapabilities().getAdd().isEmpty(),
                "added capabilities on agent");
        for (VolumeMount mount : agent.getVolumeMounts()) {
            Path path = StationVolumes.pathOf(mount);
            reservedIf(
                    path.startsWith(PodPaths.POD.ours())
                            || path.startsWith(PodPaths.POD.installation())
                            || path.equals(PodPaths.POD.workspace()),
                    "has a mount at " + path);
        }
    }

    private static boolean isSet(@Nullable Boolean flag) {
        return flag != null && flag;
    }

    private static void reservedIf(boolean condition, String what) throws Refusal {
        if (condition) {
            throw new Refusal(Reason.RESERVED_NAME, "template.spec", "the Station " + what + ", which is reserved");
        }
    }

    private static void unsafeIf(boolean condition, String what) throws Refusal {
        if (condition) {
            throw new Refusal(Reason.UNSAFE_STATION, "template.spec", "the Station may not have " + what);
        }
    }
}
