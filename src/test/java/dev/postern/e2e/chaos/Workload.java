package dev.postern.e2e.chaos;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.AgentTracker;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;

/** One way of starting runs, on a Station of its own. This class checks what must hold for all of them. */
abstract class Workload implements AutoCloseable {
    static final int CONCURRENT_RUNS = 2;

    private static final String SAFE = "safe:";

    private final AgentTracker tracker = new AgentTracker();

    Workload() throws IOException {}

    abstract Scenario scenario();

    /** Does what a user would do next, and returns whether nothing is left to do or to wait for. */
    abstract boolean advance(List<Agent> agents);

    /** Checks what is particular to this workload. */
    abstract void verifyResult(List<Agent> agents);

    List<GiteaRepo> repos() {
        return List.of(scenario().repo);
    }

    /** Returns a script that reports its start, and commits a file named after its Agent. It reports that commit once the manual calls it safe. */
    final String trackedCommit() {
        return tracker.wrap("touch $AGENT_NAME.txt; git add -A; git commit -qm Add; sleep 2; echo " + SAFE
                + "$AGENT_NAME >&3; sleep $((RANDOM % 2))");
    }

    final Scenario install(FaultyForge forge) {
        scenario()
                .unrestricted()
                .reachingGiteaAt(forge.url())
                .patchStation("{ maxConcurrentRuns: " + CONCURRENT_RUNS + ", successfulRunsHistoryLimit: 1000 }");
        return scenario();
    }

    final int startedRuns() {
        return (int) tracker.started().stream()
                .filter(line -> !line.startsWith(SAFE))
                .count();
    }

    final List<Agent> own(List<Agent> all) {
        return all.stream()
                .filter(agent -> agent.getSpec().stationRef().equals(scenario().name))
                .toList();
    }

    final void verify(List<Agent> agents, Set<String> deletedRuns, SoftAssertions softly) {
        List<String> pulls = repos().stream()
                .flatMap(repo -> repo.pulls().stream())
                .map(pull -> pull.path("html_url").asText())
                .toList();
        softly.assertThat(tracker.started()).as("no run starts twice").doesNotHaveDuplicates();
        softly.assertThat(tracker.peak()).as("runs at once").isLessThanOrEqualTo(CONCURRENT_RUNS);
        softly.assertThat(agents.stream()
                        .filter(agent -> agent.getStatus().prUrl() == null
                                && !deletedRuns.contains(agent.getMetadata().getName()))
                        .map(agent -> agent.getMetadata().getName() + ": "
                                + agent.getStatus().failureReason()))
                .as("only a deletion may cost a run")
                .isEmpty();
        softly.assertThat(agents.stream()
                        .map(agent -> agent.getStatus().prUrl())
                        .filter(Objects::nonNull)
                        .distinct())
                .as("each pull request is in a status")
                .containsExactlyInAnyOrderElementsOf(pulls);
        softly.assertThat(lostCommits()).as("runs whose commit is lost").isEmpty();
        softly.check(() -> awaitRecords(agents));
        softly.check(() -> verifyResult(agents));
    }

    private List<String> lostCommits() {
        Set<String> pushed = repos().stream()
                .flatMap(repo ->
                        repo.inFreshClone("git log --all --format= --name-only").lines())
                .collect(toSet());
        return tracker.started().stream()
                .filter(line -> line.startsWith(SAFE))
                .map(line -> line.substring(SAFE.length()))
                .filter(name -> !pushed.contains(name + ".txt"))
                .filter(name -> !Cluster.sh("kubectl agent diff %s || true".formatted(name))
                        .contains("b/" + name + ".txt"))
                .toList();
    }

    /** Each Agent must get one record, with its outcome and its pull request. */
    private void awaitRecords(List<Agent> agents) {
        List<String> expected = agents.stream()
                .map(agent -> String.join(
                        " ",
                        agent.getMetadata().getName(),
                        Json.MAPPER.valueToTree(agent.getStatus().phase()).asText(),
                        String.valueOf(agent.getStatus().prUrl())))
                .toList();
        await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(2))
                .untilAsserted(() -> assertThat(Cluster.sh(
                                        "kubectl agent list --archived --limit 1000 --recipe %s --output json | jq -r '.items[] | \"\\(.name) \\(.outcome) \\(.prUrl)\"'"
                                                .formatted(scenario().name))
                                .lines())
                        .as("the archive's records")
                        .containsExactlyInAnyOrderElementsOf(expected));
    }

    static boolean allEnded(List<Agent> agents) {
        return agents.stream().allMatch(Agent::hasEnded);
    }

    @Override
    public void close() throws IOException {
        tracker.close();
    }
}
