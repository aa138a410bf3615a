package dev.postern.e2e.bench;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.station.Station;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A Station whose pods fit no node, so that launching can be timed without the load of running pods. */
final class UnschedulableStation {
    /** A namespace that the operator does not watch, where a plain client does the same writes for comparison. */
    static final String UNWATCHED = "default";

    private final Scenario scenario =
            Scenario.withoutRepo().withScript("true").patchPod("{ nodeSelector: { absent: node } }");
    private final AtomicInteger names = new AtomicInteger();

    /** @param patch a merge patch to the Station's spec */
    UnschedulableStation(String patch) {
        scenario.patchStation(patch).createRecipeAndStation();
    }

    String name() {
        return scenario.name;
    }

    Agent createAgent(String namespace) {
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName(newName())
                .withNamespace(namespace)
                .build());
        agent.setSpec(AgentSpec.of(scenario.name));
        return Cluster.CLIENT.resource(agent).create();
    }

    /** Creates an Agent in the watched namespace, and returns the name that its Job will have. */
    String launch() {
        return "agent-job-" + createAgent(Cluster.NAMESPACE).getMetadata().getName();
    }

    /** The time from creating an Agent until a watch shows its Job. */
    long nanosToJob(WatchTimer<Job> jobs) {
        long start = System.nanoTime();
        return jobs.await(launch()) - start;
    }

    /** A run whose objects a plain client can copy. */
    AgentRun startSample() {
        AgentRun sample =
                new AgentRun(createAgent(Cluster.NAMESPACE).getMetadata().getName());
        sample.awaitReason("PodNotScheduled");
        return sample;
    }

    /** Each has 16 KiB of output. */
    void storeFinishedAgents(String namespace, int count) {
        String result = Yaml.quote(Map.of(
                "status",
                Map.of("phase", "Succeeded", "completedAt", Instant.now().toString(), "output", "x".repeat(16 << 10))));
        Timings.inParallel(
                count,
                () -> Cluster.CLIENT
                        .resource(createAgent(namespace))
                        .subresource("status")
                        .patch(PatchContext.of(PatchType.JSON_MERGE), result));
    }

    void edit(String specPatch) {
        Cluster.CLIENT
                .resources(Station.class)
                .withName(scenario.name)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Yaml.parse("spec: " + specPatch).toString());
    }

    String newName() {
        return scenario.name + "-" + names.incrementAndGet();
    }

    static WatchTimer<Job> watchJobs() {
        return new WatchTimer<>(Job.class, Cluster.NAMESPACE, _ -> true);
    }

    static Job unwatchedCopy(Job model, String name) {
        return model.edit()
                .withNewMetadata()
                .withName(name)
                .withNamespace(UNWATCHED)
                .endMetadata()
                .editSpec()
                .withSelector(null)
                .editTemplate()
                .withNewMetadata()
                .endMetadata()
                .endTemplate()
                .endSpec()
                .withStatus(null)
                .build();
    }
}
