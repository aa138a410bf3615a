package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Api;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.plan.RunPlans;
import dev.postern.planner.plan.SinkPlans;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.Remote;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volumes of a run pod, and which container sees which. */
public final class Volumes {
    public static final String HOME = "/home/agent";

    private static final PodPaths PATHS = PodPaths.POD;

    private final RunPlans plans;
    private final String planSecret;
    private final Map<String, Set<String>> watched;
    private final Map<String, Volume> used = new TreeMap<>();

    /** @param watched by Secret, the keys whose values the courier refuses, or none for all */
    Volumes(RunPlans plans, String planSecret, Map<String, Set<String>> watched) {
        this.watched = watched;
        this.plans = plans;
        this.planSecret = planSecret;
    }

    public static boolean isOurs(@Nullable String name) {
        return name != null && name.matches("workspace|outbox|courier|postern-.*");
    }

    /** The agent's mounts of the volumes that a Station's own containers may mount too. */
    public static List<VolumeMount> shared() {
        return List.of(
                mount("workspace", PATHS.workspace()),
                mount("postern-home", Path.of(HOME)),
                mount("postern-tmp", Path.of("/tmp")));
    }

    public static Path pathOf(VolumeMount mount) {
        return Path.of("/", requireNonNullElse(mount.getMountPath(), "")).normalize();
    }

    /** Every volume that the mounts handed out so far refer to. */
    List<Volume> used() {
        return List.copyOf(used.values());
    }

    List<VolumeMount> forInit() {
        List<VolumeMount> mounts = new ArrayList<>(List.of(
                planAndSinks(RunContainers.INIT, RunManifests.INIT_PLAN),
                writable(empty("workspace"), PATHS.workspace()),
                writable(empty("postern-stage"), PATHS.stage())));
        mounts.addAll(secrets(
                RunContainers.INIT, keysOf(plans.init().clones().stream().map(InitPlan.Clone::remote))));
        mounts.addAll(fileSinks());
        if (plans.courier() != null) {
            mounts.add(writable(empty("courier"), PATHS.courier()));
        }
        return mounts;
    }

    List<VolumeMount> forGateway() {
        List<VolumeMount> mounts = new ArrayList<>(List.of(
                readOnly(plan(RunContainers.GATEWAY, Map.of(RunManifests.GATEWAY_PLAN, PATHS.plan())), PATHS.plans()),
                writable(empty("postern-gateway-tmp"), Path.of("/tmp"))));
        mounts.addAll(secrets(RunContainers.GATEWAY, plans.gatewayKeys()));
        return mounts;
    }

    List<VolumeMount> forCourier(CourierPlan courier) {
        List<VolumeMount> mounts = new ArrayList<>(List.of(
                planAndSinks(RunContainers.COURIER, RunManifests.COURIER_PLAN),
                readOnly(empty("outbox"), PATHS.outbox()),
                writable(empty("courier"), PATHS.courier()),
                writable(empty("postern-courier-tmp"), Path.of("/tmp"))));
        mounts.addAll(secrets(RunContainers.COURIER, keysOf(Stream.of(courier.remote()))));
        mounts.addAll(fileSinks());
        int index = 0;
        for (Map.Entry<String, Set<String>> secret : watched.entrySet()) {
            mounts.add(readOnly(
                    secret("postern-watched-" + index++, secret.getKey(), secret.getValue()),
                    PATHS.watched().resolve(secret.getKey())));
        }
        if (courier.source() instanceof CourierPlan.Kept kept) {
            mounts.add(readOnly(secret("postern-kept", kept.secret(), List.of()), PATHS.kept()));
        }
        return mounts;
    }

    /** The Station's own mounts, and ours wherever it has none. */
    List<VolumeMount> forAgent(List<VolumeMount> own) {
        Volume plan = plan(
                RunContainers.AGENT,
                Map.of(
                        RunManifests.AGENT_PLAN,
                        PATHS.plan(),
                        RunManifests.PROMPT,
                        PATHS.prompt(),
                        RunManifests.RULES,
                        PATHS.rules(),
                        RunManifests.PASSWD,
                        Path.of(RunManifests.PASSWD)));
        List<VolumeMount> mounts = new ArrayList<>(List.of(
                readOnly(plan, PATHS.plans()),
                readOnly(plan, Path.of("/etc/passwd"))
                        .edit()
                        .withSubPath(RunManifests.PASSWD)
                        .build(),
                readOnly(empty("postern-stage"), PATHS.stage())));
        shared().forEach(mount -> mounts.add(writable(empty(mount.getName()), pathOf(mount))));
        if (plans.courier() != null) {
            mounts.add(writable(empty("outbox"), PATHS.outbox()));
        }
        mounts.removeIf(ours -> own.stream().anyMatch(theirs -> pathOf(theirs).equals(pathOf(ours))));
        mounts.addAll(own);
        return mounts;
    }

    private VolumeMount planAndSinks(String container, String plan) {
        return readOnly(
                plan(
                        container,
                        plans.sinks().isEmpty()
                                ? Map.of(plan, PATHS.plan())
                                : Map.of(plan, PATHS.plan(), RunManifests.SINKS, PATHS.sinks())),
                PATHS.plans());
    }

    private List<VolumeMount> fileSinks() {
        List<VolumeMount> mounts = new ArrayList<>();
        for (SinkPlans.File file : plans.sinks().files()) {
            if (isOurs(file.mount().getName())) {
                empty(file.mount().getName());
            }
            mounts.add(file.mount()
                    .edit()
                    .withMountPath(PATHS.sinkVolume(mounts.size()).toString())
                    .build());
        }
        return mounts;
    }

    private Volume plan(String container, Map<String, Path> files) {
        List<KeyToPath> items = new TreeMap<>(files)
                .entrySet().stream()
                        .map(file -> item(
                                file.getKey(), String.valueOf(file.getValue().getFileName())))
                        .toList();
        return use(new VolumeBuilder()
                .withName("postern-plan-" + container)
                .withNewSecret()
                .withSecretName(planSecret)
                .withItems(items)
                .endSecret());
    }

    /** The keys of these repositories and of the sinks. */
    private List<String> keysOf(Stream<Remote> remotes) {
        Stream<String> keys = remotes.flatMap(remote -> switch (remote.credential()) {
            case CredentialSource.Token token -> Stream.of(token.key());
            case CredentialSource.App app -> Stream.of(app.key());
            case CredentialSource.Broker _ -> Stream.<String>empty();
            case null -> Stream.<String>empty();
        });
        return Stream.concat(keys, plans.sinks().keys().stream()).distinct().toList();
    }

    private List<VolumeMount> secrets(String container, List<String> keys) {
        return keys.isEmpty()
                ? List.of()
                : List.of(readOnly(secret("postern-secrets-" + container, Api.SECRET, keys), PATHS.secrets()));
    }

    /** Optional, so that a missing key ends in a clear message and not in a pod that waits for ever. */
    private Volume secret(String name, String secret, Collection<String> keys) {
        List<KeyToPath> items = keys.stream().map(key -> item(key, key)).toList();
        return use(new VolumeBuilder()
                .withName(name)
                .withNewSecret()
                .withSecretName(secret)
                .withOptional(true)
                .withItems(items)
                .endSecret());
    }

    private static KeyToPath item(String key, String file) {
        return new KeyToPathBuilder().withKey(key).withPath(file).build();
    }

    private Volume empty(String name) {
        return use(new VolumeBuilder().withName(name).withNewEmptyDir().endEmptyDir());
    }

    private Volume use(VolumeBuilder builder) {
        Volume volume = builder.build();
        used.put(volume.getName(), volume);
        return volume;
    }

    private static VolumeMount writable(Volume volume, Path path) {
        return mount(volume.getName(), path);
    }

    private static VolumeMount mount(String volume, Path path) {
        return new VolumeMountBuilder()
                .withName(volume)
                .withMountPath(path.toString())
                .build();
    }

    private static VolumeMount readOnly(Volume volume, Path path) {
        return writable(volume, path).edit().withReadOnly(true).build();
    }
}
