package dev.postern.planner.validate;

import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.SecretUse;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rejects a Station that would not confine the agent, or that uses a name or a path which Postern needs. */
public final class StationRules {
    private static final String POD = ResolvedStation.POD_FIELD;

    private final ResolvedStation station;
    private final Problems problems;

    private StationRules(ResolvedStation station, Problems problems) {
        this.station = station;
        this.problems = problems;
    }

    public static void check(ResolvedStation station, Problems problems) {
        StationRules rules = new StationRules(station, problems);
        station.volumes().forEach(rules::checkVolume);
        station.containers().forEach(rules::checkContainer);
        rules.checkPod();
        station.containers().stream()
                .filter(container -> container.value().equals(station.agent()))
                .findFirst()
                .ifPresent(rules::checkAgent);
        station.secretUses().forEach(rules::checkSecretUse);
    }

    private void checkPod() {
        PodSpec pod = station.pod();
        checkUnset(pod.getHostNetwork(), "hostNetwork");
        checkUnset(pod.getHostPID(), "hostPID");
        checkUnset(pod.getHostIPC(), "hostIPC");
        checkUnset(pod.getShareProcessNamespace(), "shareProcessNamespace");
        checkUnset(pod.getAutomountServiceAccountToken(), "automountServiceAccountToken");
    }

    private void checkUnset(@Nullable Boolean flag, String name) {
        if (Boolean.TRUE.equals(flag)) {
            unsafe(POD + "." + name, name, "remove it");
        }
    }

    private void checkVolume(ListEntry<Volume> entry) {
        Volume volume = entry.value();
        if (StationVolumes.isReserved(volume.getName())) {
            reserved(entry.field() + ".name", "has a volume named " + volume.getName(), "rename it");
        }
        if (volume.getHostPath() != null) {
            unsafe(
                    entry.field() + ".hostPath",
                    "a hostPath volume",
                    "use another type for the volume " + volume.getName());
        }
        // A token for another audience, such as a cloud's, does not work against the API server.
        List<String> audiences = Stream.ofNullable(volume.getProjected())
                .flatMap(projected -> projected.getSources().stream())
                .flatMap(source -> Stream.ofNullable(source.getServiceAccountToken()))
                .map(token -> OptionalText.of(token.getAudience()).orElse(""))
                .toList();
        if (audiences.contains("")) {
            unsafe(
                    entry.field() + ".projected",
                    "a service-account token without an audience",
                    "set an audience in the volume " + volume.getName());
        }
        if (audiences.contains(ArchiveAccess.AUDIENCE)) {
            unsafe(
                    entry.field() + ".projected",
                    "a service-account token for the archive",
                    "set another audience in the volume " + volume.getName());
        }
    }

    private void checkContainer(ListEntry<Container> entry) {
        Container container = entry.value();
        String name = container.getName();
        if (name == null) {
            problems.add(
                    Reason.RESERVED_NAME, entry.field(), "the Station has a container without a name: give it one");
        } else if (RunContainers.named(name).isPresent() && !RunContainers.hasRole(name, RunContainer.Role.AGENT)) {
            reserved(entry.field() + ".name", "has a container named " + name, "rename it");
        }
        if (Boolean.TRUE.equals(ResolvedStation.securityOf(container).getPrivileged())) {
            unsafe(
                    entry.field() + ".securityContext.privileged",
                    "a privileged container",
                    "remove privileged from the container " + name);
        }
        for (ListEntry<VolumeMount> mount : mounts(entry)) {
            if (isPrivateToPostern(mount.value().getName())) {
                reserved(
                        mount.field() + ".name",
                        "mounts the volume " + mount.value().getName(),
                        "remove that mount");
            }
        }
    }

    /** A reserved name that the Station gives to a volume of its own is reported once, at that volume. */
    private boolean isPrivateToPostern(@Nullable String volume) {
        return volume != null
                && StationVolumes.isReserved(volume)
                && StationVolumes.shared().stream().map(VolumeMount::getName).noneMatch(volume::equals)
                && station.pod().getVolumes().stream().map(Volume::getName).noneMatch(volume::equals);
    }

    private void checkAgent(ListEntry<Container> entry) {
        Container agent = entry.value();
        // What the kubelet executes in the container runs outside the supervisor, within the agent's reach.
        checkProbe(entry.field() + ".livenessProbe", agent.getLivenessProbe());
        checkProbe(entry.field() + ".readinessProbe", agent.getReadinessProbe());
        checkProbe(entry.field() + ".startupProbe", agent.getStartupProbe());
        if (agent.getLifecycle() != null) {
            unsafe(entry.field() + ".lifecycle", "a lifecycle hook on the container agent", "remove it");
        }
        if (agent.getRestartPolicy() != null) {
            unsafe(entry.field() + ".restartPolicy", "a restartPolicy on the container agent", "remove it");
        }
        checkAgentPrivileges(entry.field() + ".securityContext", ResolvedStation.securityOf(agent));
        for (ListEntry<VolumeMount> mount : mounts(entry)) {
            Path path = StationVolumes.pathOf(mount.value());
            if (path.startsWith(PodPaths.POD.posternRoot())
                    || path.startsWith(PodPaths.POD.installation())
                    || path.equals(PodPaths.POD.workspace())) {
                reserved(mount.field() + ".mountPath", "has a mount at " + path, "choose another path");
            }
        }
    }

    private void checkProbe(String field, @Nullable Probe probe) {
        if (probe != null && probe.getExec() != null) {
            unsafe(field, "an exec probe on the container agent", "remove it");
        }
    }

    private void checkAgentPrivileges(String field, SecurityContext security) {
        if (Objects.equals(station.uid(), 0L)) {
            unsafe(
                    (security.getRunAsUser() == null ? POD + ".securityContext" : field) + ".runAsUser",
                    "root as the agent's user",
                    "set runAsUser to another id than 0");
        }
        if (Boolean.TRUE.equals(security.getAllowPrivilegeEscalation())) {
            unsafe(field + ".allowPrivilegeEscalation", "allowPrivilegeEscalation on the container agent", "remove it");
        }
        if (security.getCapabilities() != null
                && !security.getCapabilities().getAdd().isEmpty()) {
            unsafe(field + ".capabilities.add", "added capabilities on the container agent", "remove them");
        }
    }

    private void checkSecretUse(SecretUse use) {
        if (use.secret().startsWith(ObjectNames.PLAN_PREFIX)) {
            problems.add(
                    Reason.CREDENTIAL_ROUTE,
                    use.field(),
                    "the Station's " + use.description()
                            + " reads a run's plan, which may hold a broker credential: use another Secret");
        }
    }

    private static List<ListEntry<VolumeMount>> mounts(ListEntry<Container> container) {
        return ListEntry.of(
                container.field() + ".volumeMounts", container.value().getVolumeMounts());
    }

    private void reserved(String field, String finding, String remedy) {
        problems.add(
                Reason.RESERVED_NAME, field, "the Station " + finding + ", which is reserved for Postern: " + remedy);
    }

    private void unsafe(String field, String setting, String remedy) {
        problems.add(
                Reason.UNSAFE_STATION,
                field,
                "the Station may not have " + setting + ", since that would weaken the agent's isolation: " + remedy);
    }
}
