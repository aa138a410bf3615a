package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.planner.container.ArchiveTokens;
import dev.postern.planner.container.Mount;
import dev.postern.planner.container.PlanFile;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds a run's containers to the Station's pod. It contains no text of a recipe or an Agent: that is all in the plan Secret. */
final class PodRenderer {
    private final ResolvedRun run;
    private final ResolvedStation station;
    private final Map<RunContainer, List<PlanFile>> planFiles;
    private final String planSecret;
    private final Map<String, Volume> ownVolumes = new TreeMap<>();
    private final Set<String> mountedVolumes = new HashSet<>();

    /** @param planFiles has each container of the run, in the order of {@link RunContainers#all} */
    PodRenderer(ResolvedRun run, Map<RunContainer, List<PlanFile>> planFiles, String planSecret) {
        this.run = run;
        this.station = run.recipe().station();
        this.planFiles = planFiles;
        this.planSecret = planSecret;
    }

    PodSpec render() {
        PodSpec template = station.pod();
        List<Container> initContainers = new ArrayList<>(containers(RunContainer.Role.INIT));
        // The kubelet starts containers in order. In reverse, each is up before the one that hands it work.
        List<Container> containers =
                new ArrayList<>(containers(RunContainer.Role.SUPPORT).reversed());
        Optional<Container> agent = containers(RunContainer.Role.AGENT).stream().findFirst();
        if (run.usesStation()) {
            template.getInitContainers().stream()
                    .map(SecurityContexts::withDefaults)
                    .forEach(initContainers::add);
            template.getContainers().stream()
                    .flatMap(own -> own.equals(station.agent())
                            ? agent.stream()
                            : Stream.of(SecurityContexts.withDefaults(own)))
                    .forEach(containers::add);
            Stream.concat(initContainers.stream(), containers.stream())
                    .flatMap(container -> container.getVolumeMounts().stream())
                    .forEach(mount -> mountedVolumes.add(mount.getName()));
            StationVolumes.shared().stream()
                    .filter(mount -> mountedVolumes.contains(mount.getName()))
                    .map(Mount::emptyDir)
                    .forEach(this::addVolumeOf);
        }
        // A pod without an agent has only those of the Station's volumes that something mounts.
        List<Volume> stationVolumes = template.getVolumes().stream()
                .filter(volume -> agent.isPresent() || mountedVolumes.contains(volume.getName()))
                .toList();
        VolumeLimits.of(run.recipe())
                .ifPresent(limit -> ownVolumes.values().forEach(volume -> VolumeLimits.apply(limit, volume)));
        PodSpec pod = PodScheduling.appliedTo(
                        template, run.recipe().settings().placement().architecture())
                .withImagePullSecrets(Stream.concat(
                                template.getImagePullSecrets().stream(),
                                run.recipe().settings().imagePullSecrets().stream())
                        .distinct()
                        .toList())
                .withSecurityContext(SecurityContexts.forPod(station))
                .withRestartPolicy("Never")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(requireNonNullElse(template.getEnableServiceLinks(), false))
                .withActiveDeadlineSeconds(requireNonNullElse(template.getActiveDeadlineSeconds(), deadlineSeconds()))
                .build();
        // These are set directly, because a builder would make a deep copy of each.
        pod.setInitContainers(initContainers);
        pod.setContainers(containers);
        pod.setVolumes(Stream.concat(stationVolumes.stream(), ownVolumes.values().stream())
                .toList());
        return pod;
    }

    /** The pod's deadline is a last resort, for when the operator is not running. */
    private long deadlineSeconds() {
        return planFiles.keySet().stream()
                .mapToLong(container -> container.timeAllowed(run.recipe()).toSeconds())
                .sum();
    }

    private List<Container> containers(RunContainer.Role role) {
        return planFiles.entrySet().stream()
                .filter(entry -> entry.getKey().role() == role)
                .map(entry -> container(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Container container(RunContainer description, List<PlanFile> files) {
        Container template = description.template(run.recipe());
        List<Mount> mounts = new ArrayList<>(description.mounts(run));
        mounts.addFirst(Mount.planFiles(description, files, planSecret));
        mounts.forEach(this::addVolumeOf);
        return template.edit()
                .withName(description.name())
                .withCommand(description.command(run))
                .withArgs(description.args())
                .withEnv(Stream.concat(
                                description.env(run, planSecret).stream(),
                                ArchiveTokens.variable(description, run, planSecret).stream())
                        .toList())
                .withResources(description.resources(run.recipe()))
                .withVolumeMounts(merged(mounts, template.getVolumeMounts()))
                .withSecurityContext(SecurityContexts.restricted(template, station))
                .build();
    }

    private void addVolumeOf(Mount mount) {
        mountedVolumes.add(mount.mount().getName());
        if (mount.volume() != null) {
            ownVolumes.put(mount.volume().getName(), mount.volume());
        }
    }

    /** A Station's mount replaces ours at the same path. */
    private static List<VolumeMount> merged(List<Mount> ours, List<VolumeMount> stations) {
        Set<Path> taken = stations.stream().map(StationVolumes::pathOf).collect(toSet());
        return Stream.concat(
                        ours.stream().map(Mount::mount).filter(mount -> !taken.contains(StationVolumes.pathOf(mount))),
                        stations.stream())
                .toList();
    }
}
