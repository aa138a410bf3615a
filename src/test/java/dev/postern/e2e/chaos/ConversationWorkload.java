package dev.postern.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Issues that each get a run for their label, and one more for a command. */
final class ConversationWorkload extends Workload {
    private final Scenario scenario = Scenario.withScriptAgent(trackedCommit());
    private final SpawnerFixture spawner;
    private final List<Integer> issues;
    private final Set<Integer> commanded = new HashSet<>();

    ConversationWorkload(FaultyForge forge, int runs) throws IOException {
        spawner = SpawnerFixture.forIssues(
                install(forge), "{ commands: true, maxConcurrentRuns: " + CONCURRENT_RUNS + " }");
        issues = Stream.generate(() -> spawner.openReadyIssue("text"))
                .limit(runs / 2)
                .toList();
    }

    @Override
    Scenario scenario() {
        return scenario;
    }

    @Override
    boolean advance(List<Agent> agents) {
        for (int issue : issues) {
            if (runsOf(issue, agents) > 0 && commanded.add(issue)) {
                scenario.repo.repoApi("POST", "/issues/" + issue + "/comments", Map.of("body", "/postern Add more."));
            }
        }
        return agents.size() >= 2 * issues.size()
                && allEnded(agents)
                && issues.stream().noneMatch(issue -> spawner.labels(issue).contains("agent-working"));
    }

    private static long runsOf(int issue, List<Agent> agents) {
        return agents.stream()
                .filter(agent -> agent.getMetadata().getName().contains("-issue-" + issue + "-"))
                .count();
    }

    @Override
    void verifyResult(List<Agent> agents) {
        assertThat(issues).allSatisfy(issue -> {
            assertThat(runsOf(issue, agents)).as("the runs of issue %d", issue).isEqualTo(2);
            assertThat(spawner.comments(issue))
                    .as("the comments on issue %d", issue)
                    .doesNotHaveDuplicates();
        });
        assertThat(scenario.repo.pulls().stream()
                        .map(pull -> pull.at("/head/ref").asText().replaceFirst("_\\d+$", "")))
                .as("each issue has at most one pull request")
                .doesNotHaveDuplicates();
    }

    @Override
    public void close() throws IOException {
        spawner.delete();
        super.close();
    }
}
