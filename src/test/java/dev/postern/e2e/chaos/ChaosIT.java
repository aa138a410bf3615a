package dev.postern.e2e.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Runs rounds, conversations, a campaign and a budget on real pods while the operator, the archive, the API server, watches, pods
 * and the forge fail in a seeded order. {@code make chaos} runs it with 200 runs for each of five seeds.
 */
@Exclusive
class ChaosIT {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("CHAOS_RUNS", "8"));
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("CHAOS_SEED", "1"));

    /** A run is stuck if none has started for this long while work is left. */
    private static final Duration PATIENCE = Duration.ofMinutes(6);

    @Test
    void noRunIsStuckOrRepeatedAndNothingIsLost() throws IOException {
        try (FaultyForge forge = new FaultyForge(SEED);
                Workload conversations = new ConversationWorkload(forge, RUNS / 4);
                Workload campaign = new CampaignWorkload(forge, RUNS / 4);
                Workload budget = new BudgetWorkload(forge, RUNS / 4);
                RoundsWorkload rounds = new RoundsWorkload(forge, RUNS / 4)) {
            List<Workload> workloads = List.of(conversations, campaign, budget, rounds);
            Faults faults = new Faults(SEED, forge);

            while (awaitAnotherRun(workloads) || !faults.hasInjectedEachKind()) {
                // With few runs, all could end before each fault was injected once.
                if (!faults.hasInjectedEachKind()
                        && rounds.own(agents()).stream().allMatch(Agent::hasStarted)) {
                    rounds.add(1);
                }
                faults.injectNext(() -> ownAgents(workloads));
            }

            forge.stopFailing();
            Cluster.sh("sleep 10; kubectl rollout status deployment postern --timeout 5m");
            System.out.printf(
                    "BENCH chaos, seed %d: %s; %d failed requests to the forge; %s%n",
                    SEED,
                    faults.injected(),
                    forge.failedRequests(),
                    ownAgents(workloads).stream()
                            .collect(groupingBy(agent -> agent.reason().orElseThrow(), counting())));
            List<Agent> agents = agents();
            SoftAssertions.assertSoftly(softly ->
                    workloads.forEach(workload -> workload.verify(workload.own(agents), faults.deletedRuns(), softly)));
        }
    }

    /** Each fault follows shortly after an agent has started, so that it hits runs in progress. Returns false once all work is done. */
    private static boolean awaitAnotherRun(List<Workload> workloads) {
        int before = startedRuns(workloads);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            List<Agent> agents = agents();
            List<Workload> unfinished = workloads.stream()
                    .filter(workload -> !workload.advance(workload.own(agents)))
                    .toList();
            if (unfinished.isEmpty() || startedRuns(workloads) > before) {
                return !unfinished.isEmpty();
            }
            assertThat(Instant.now())
                    .withFailMessage(
                            () -> "stuck: " + unfinished + "\n"
                                    + Cluster.sh(
                                            "kubectl get agents,agentspawners,agentcampaigns,agentbudgets --output wide | grep -v Succeeded"))
                    .isBefore(deadline);
            Cluster.sh("sleep 1");
        }
    }

    private static int startedRuns(List<Workload> workloads) {
        return workloads.stream().mapToInt(Workload::startedRuns).sum();
    }

    private static List<Agent> ownAgents(List<Workload> workloads) {
        List<Agent> agents = agents();
        return workloads.stream()
                .flatMap(workload -> workload.own(agents).stream())
                .toList();
    }

    private static List<Agent> agents() {
        return Cluster.CLIENT.resources(Agent.class).list().getItems();
    }
}
