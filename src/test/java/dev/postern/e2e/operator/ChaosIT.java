package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.AgentTracker;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Runs Agents on real pods while the operator, the API server, watches and pods fail in a seeded order. {@code make
 * chaos} runs it with 200 Agents.
 */
@Isolated
class ChaosIT {
    private static final int RUNS = Integer.parseInt(variableOrDefault("CHAOS_RUNS", "8"));
    private static final long SEED = Long.parseLong(variableOrDefault("CHAOS_SEED", "1"));
    private static final int LIMIT = 4;

    private final Random random = new Random(SEED);
    private final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);

    private int created;

    private enum Fault {
        KILL_OPERATOR,
        STOP_OPERATOR,
        RESTART_API,
        CUT_WATCHES,
        DELETE_POD,
        FORCE_DELETE_POD,
        DELETE_JOB
    }

    private static String variableOrDefault(String name, String otherwise) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .orElse(otherwise);
    }

    @Test
    void everyAgentEndsOnceWithinTheLimitAndMatchesTheForge() throws IOException {
        try (AgentTracker tracker = new AgentTracker()) {
            Scenario scenario = Scenario.withScriptAgent(tracker.wrap(
                            "sleep $((RANDOM % 3)); echo $AGENT_NAME > a.txt; git add -A; git commit -qm Add"))
                    .unrestricted()
                    .patchStation("maxConcurrentRuns: " + LIMIT);
            scenario.createRecipeAndStation();
            createAgents(RUNS, scenario);

            Deque<Fault> faults = new ArrayDeque<>();
            Instant deadline = Instant.now().plusSeconds(420 + 15L * RUNS);
            while (!agents(scenario).stream().allMatch(Agent::hasEnded) || injected.size() < Fault.values().length) {
                assertThat(Instant.now())
                        .as(
                                "every Agent ends: %s",
                                agents(scenario).stream()
                                        .filter(agent -> !agent.hasEnded())
                                        .map(Agent::reason)
                                        .toList())
                        .isBefore(deadline);
                if (faults.isEmpty()) {
                    List<Fault> round = new ArrayList<>(List.of(Fault.values()));
                    Collections.shuffle(round, random);
                    faults.addAll(round);
                }
                // With few Agents, all runs could end before each fault was injected once, so the test adds more.
                if (injected.size() < Fault.values().length
                        && agents(scenario).stream().allMatch(Agent::hasStarted)) {
                    createAgents(2, scenario);
                }
                int before = tracker.started().size();
                // Each fault follows shortly after an agent has started, so that it hits runs in progress.
                await().atMost(Duration.ofMinutes(6))
                        .until(() -> tracker.started().size() > before
                                || agents(scenario).stream().allMatch(Agent::hasEnded));
                Cluster.sh("sleep " + random.nextInt(3000) / 1000.0);
                inject(faults.remove(), scenario);
            }

            Cluster.sh("sleep 10; kubectl rollout status deployment postern --timeout 5m");
            List<Agent> agents = agents(scenario);
            List<String> reported = agents.stream()
                    .flatMap(agent -> Stream.ofNullable(agent.getStatus().prUrl()))
                    .toList();
            System.out.printf(
                    "BENCH chaos, seed %d: %s; %s; at most %d at once%n",
                    SEED,
                    injected,
                    agents.stream().collect(Collectors.groupingBy(Agent::reason, Collectors.counting())),
                    tracker.peak());
            assertThat(tracker.started()).doesNotHaveDuplicates();
            assertThat(tracker.peak()).isLessThanOrEqualTo(LIMIT);
            assertThat(reported)
                    .containsExactlyInAnyOrderElementsOf(scenario.repo.pulls().stream()
                            .map(pull -> pull.path("html_url").asText())
                            .toList());
            int deletions = Stream.of(Fault.DELETE_POD, Fault.FORCE_DELETE_POD, Fault.DELETE_JOB)
                    .mapToInt(injected::get)
                    .sum();
            assertThat(created - reported.size())
                    .as("only a deletion may cost a run")
                    .isLessThanOrEqualTo(deletions);
        }
    }

    private void createAgents(int count, Scenario scenario) {
        IntStream.range(0, count).forEach(_ -> scenario.createAgent("%03d".formatted(created++)));
    }

    private void inject(Fault fault, Scenario scenario) {
        injected.merge(fault, 1, Integer::sum);
        switch (fault) {
            case KILL_OPERATOR -> Cluster.kill(Cluster.leader());
            case STOP_OPERATOR -> Cluster.CLIENT.resource(Cluster.leader()).delete();
            case RESTART_API ->
                Cluster.sh("$CLUSTER restart-api; sleep 1; until kubectl get --raw /readyz; do sleep 0.5; done");
            case CUT_WATCHES ->
                Cluster.sh("$CLUSTER reset-connections "
                        + Cluster.leader().getStatus().getPodIP());
            case DELETE_POD -> onARunningAgent(scenario, "kubectl delete pod --wait=false");
            case FORCE_DELETE_POD ->
                onARunningAgent(scenario, "kubectl delete pod --wait=false --force --grace-period 0");
            case DELETE_JOB -> onARunningAgent(scenario, "kubectl delete job --wait=false");
        }
    }

    private void onARunningAgent(Scenario scenario, String command) {
        List<Agent> running = agents(scenario).stream()
                .filter(agent -> agent.hasStarted() && !agent.hasEnded())
                .toList();
        int choice = random.nextInt(LIMIT);
        if (!running.isEmpty()) {
            Cluster.sh(command + " --selector agents.re-cinq.com/agent="
                    + running.get(choice % running.size()).getMetadata().getName());
        }
    }

    private static List<Agent> agents(Scenario scenario) {
        return Cluster.CLIENT.resources(Agent.class).list().getItems().stream()
                .filter(agent -> agent.getSpec().stationRef().equals(scenario.name))
                .toList();
    }
}
