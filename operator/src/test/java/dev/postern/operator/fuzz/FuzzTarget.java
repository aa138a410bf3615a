package dev.postern.operator.fuzz;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import dev.postern.kit.ChartDefaults;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.planner.Planner;
import dev.postern.planner.field.CronSchedule;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The program that {@link ResourceFuzzTest} forks. It lists and watches with the real client, takes each object as far as
 * the operator would without a cluster, and prints what became of it. Any exception ends it with a failure.
 */
final class FuzzTarget {
    static final List<Class<? extends CheckedResource<?, ?>>> KINDS =
            List.of(AgentDefinition.class, Station.class, Agent.class, AgentSpawner.class);

    private final KubernetesClient client;
    private final PodSettings settings;
    private final List<HasMetadata> healthy;

    private FuzzTarget(KubernetesClient client) throws IOException {
        this.client = client;
        this.settings = new KubernetesSerialization().convertValue(ChartDefaults.podSettings(), PodSettings.class);
        this.healthy = KINDS.stream()
                .<HasMetadata>map(
                        kind -> client.resources(kind).withName("healthy").require())
                .toList();
    }

    /** @param args the server's address, the number of batches of each kind, and their size */
    public static void main(String[] args) throws IOException {
        var config = new ConfigBuilder(io.fabric8.kubernetes.client.Config.empty())
                .withMasterUrl(args[0])
                .withNamespace("team")
                .withOnlyHttpWatches(true)
                .withWatchReconnectInterval(600_000)
                .build();
        try (KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(new ResourceSerialization())
                .build()) {
            FuzzTarget operator = new FuzzTarget(client);
            for (int batch = 0; batch < Integer.parseInt(args[1]); batch++) {
                for (Class<? extends CheckedResource<?, ?>> kind : KINDS) {
                    operator.processBatch(kind, batch, Integer.parseInt(args[2]));
                }
            }
        }
    }

    private <R extends CheckedResource<?, ?>> void processBatch(Class<R> kind, int batch, int size) {
        var selected = client.resources(kind).withLabel("batch", Integer.toString(batch));
        if (batch % 4 == 0) {
            selected.list().getItems().forEach(this::reconcile);
            return;
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(size);
        Watcher<R> watcher = new Watcher<>() {
            @Override
            public void eventReceived(Action action, R resource) {
                try {
                    reconcile(resource);
                } catch (RuntimeException | Error e) {
                    done.completeExceptionally(e);
                }
                if (left.decrementAndGet() == 0) {
                    done.complete(null);
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                done.completeExceptionally(cause);
            }
        };
        try (Watch _ = selected.watch(watcher)) {
            done.join();
        }
    }

    private void reconcile(CheckedResource<?, ?> whole) {
        System.out.print(whole.getKind() + " " + whole.getMetadata().getName() + " ");
        CheckedResource<?, ?> cached = whole instanceof Agent agent ? CachedFields.agent(agent) : whole;
        try {
            System.out.println(outcome(client.getKubernetesSerialization().clone(cached)));
        } catch (Rejection rejection) {
            System.out.println(rejection.reason());
        }
    }

    private String outcome(CheckedResource<?, ?> resource) throws Rejection {
        Catalog catalog = new SingleObjectCatalog(
                Stream.concat(Stream.of(resource), healthy.stream()).toList());
        Agent agent = catalog.agent("").orElseThrow();
        if (resource instanceof AgentSpawner spawner) {
            if (spawner.fault().isPresent()) {
                return spawner.fault().get().reason().value();
            }
            CronSchedule.parse(requireNonNullElse(spawner.getSpec().schedule(), "* * * * *"));
            if (spawner.getStatus().repository() != null) {
                ForgeTarget.of(
                        spawner.getStatus().repository(), spawner.getSpec().parameters());
            }
            agent = RunRequest.sample(AgentSpec.of(
                    spawner.getSpec().stationRef(), spawner.getSpec().parameters()));
        }
        if (resource.getStatus() instanceof ReadyStatus status) {
            new Conditions(status.conditions(), 1L, Reason.VALID, "", Clock.systemUTC()).of(true, false);
        }
        return switch (new ReferenceResolver(catalog, null, Instant.EPOCH).resolve(agent)) {
            case ReferenceResolver.Unresolved unresolved -> unresolved.reason().value();
            case ReferenceResolver.Found(RunRequest run) -> {
                RunManifests manifests = new Planner(settings).render(run);
                client.getKubernetesSerialization().asJson(List.of(manifests.plan(), manifests.job()));
                Rejection.throwIfAny(new Planner(settings)
                        .readiness(run.recipe(), run.station())
                        .problems());
                yield "Rendered";
            }
        };
    }
}
