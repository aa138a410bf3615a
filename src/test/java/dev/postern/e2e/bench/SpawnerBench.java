package dev.postern.e2e.bench;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Measures whether spawners whose forge never answers delay other Agents. It prints its figure. */
@Isolated
class SpawnerBench {
    private static final int SPAWNERS = 40;
    private static final int WARM_UP_ROUNDS = 100;

    /**
     * With the pauses, these rounds last longer than a request's timeout, so the polls also fail and restart during the
     * measurement.
     */
    private static final int ROUNDS = 100;

    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Scenario unscheduled =
            Scenario.withoutRepo().withScript("true").patchPod("{ nodeSelector: { absent: node } }");

    @Test
    void launchingBesideSpawnersWhoseForgeHangs() {
        unscheduled.createRecipeAndStation();
        medianMillisToJob("warm-up", WARM_UP_ROUNDS);
        double quiet = medianMillisToJob("quiet", ROUNDS);

        CompletableFuture<Server.Response> answer = new CompletableFuture<>();
        try (Server forge = new Server(Cluster.ADDRESS, 0, _ -> answer.join())) {
            createSpawners(forge);
            await().atMost(Duration.ofMinutes(2)).until(() -> forge.requests().size() >= SPAWNERS);

            double loaded = medianMillisToJob("loaded", ROUNDS);

            System.out.printf(
                    "BENCH Agent created to Job beside %d spawners whose forge hangs: %.1f ms against %.1f ms, %.2fx%n",
                    SPAWNERS, loaded, quiet, loaded / quiet);
        } finally {
            answer.complete(Server.Response.json(503, Map.of()));
            Cluster.sh("kubectl delete agentspawners --all");
        }
    }

    private static void createSpawners(Server forge) {
        Scenario hanging = Scenario.withoutRepo().withScript("true").withForgeApi(forge.url() + "/api/v3");
        hanging.createRecipeAndStation();
        JsonNode spec = Yaml.parse("{ stationRef: %s, issues: { pollSeconds: 1 } }".formatted(hanging.name));
        IntStream.range(0, SPAWNERS).forEach(i -> Cluster.create("AgentSpawner", hanging.name + "-" + i, spec));
    }

    /** Deletes its Agents afterwards, so that each series starts with as many pending pods as the one before. */
    private double medianMillisToJob(String series, int rounds) {
        List<Long> nanos = new ArrayList<>();
        try (WatchTimer<Job> jobs = new WatchTimer<>(Job.class, Cluster.NAMESPACE, _ -> true)) {
            for (int round = 0; round < rounds; round++) {
                long start = System.nanoTime();
                AgentRun run = unscheduled.createAgent(series + "-" + round);
                nanos.add(jobs.await("agent-job-" + run.name()) - start);
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        Cluster.CLIENT.resources(Agent.class).delete();
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> Cluster.CLIENT
                        .pods()
                        .withLabel(Labels.COMPONENT)
                        .list()
                        .getItems()
                        .isEmpty());
        return DeliveryBench.median(nanos) / 1e6;
    }
}
