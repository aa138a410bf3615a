package dev.postern.e2e.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.archive.RunRecord;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests what remains of a run after its Agent or its pod is gone. */
class ArchiveIT {
    @Test
    @Extended
    void thirtyMegabytesOfRefusedWorkAreRedeliveredWholeAfterTheAgentIsDeleted() {
        Scenario scenario = Scenario.withScriptAgent("""
          echo "asked: $1"; mkdir .github; echo x > .github/ci.yml
          for i in 1 2 3 4 5 6; do head -c 5000000 /dev/urandom > big$i; done; git add -A; git commit -qm CI""").patchRecipe("maxRounds: 1");
        AgentRun run = scenario.start();
        AgentStatus refused = run.awaitEnd();
        AgentRun.assertFailed(refused, "CI definitions");
        RunRecord record = run.awaitRecord();
        assertThat(record.missing()).isEmpty();
        String uid = record.summary().uid();
        Cluster.sh("kubectl delete agent --cascade=foreground " + scenario.name);

        assertThat(Cluster.sh("kubectl agent logs %s 2>&1 || true".formatted(uid)))
                .containsSubsequence("asked: Fix it.", "CI definitions", "redeliver " + uid);
        assertThat(Cluster.sh("kubectl agent diff " + scenario.name)).contains(".github/ci.yml", "big6");
        Cluster.sh("kubectl patch agentdefinition %s --type merge --patch '%s'"
                .formatted(scenario.name, Yaml.parse("spec: { delivery: { policy: { allowPaths: [.github/] } } }")));
        String url = Cluster.sh("kubectl agent redeliver --follow %s 2>/dev/null".formatted(scenario.name));

        JsonNode pull = assertThat(scenario.repo.pulls()).singleElement().actual();
        assertThat(pull.path("html_url").asText()).isEqualTo(url);
        assertThat(pull.at("/head/sha").asText())
                .isEqualTo(refused.delivery().undelivered().commit());
        assertThat(scenario.repo.inFreshClone("git checkout -q %s; cat big* | wc -c".formatted(scenario.branch())))
                .isEqualTo("30000000");
    }

    @Test
    void aDeletedRunsRecordHasItsFactsAndCanBeListedCountedAndContinued() {
        try (Server model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(
                        List.of(
                                ScriptedModel.ToolCall.bash(
                                        "date +%N > a.txt; git add -A; git commit -qm Add; git ls-remote https://refused.invalid/x")),
                        "Added a."))) {
            Scenario scenario = Scenario.withClaudeCode(model)
                    .withCheck("echo the output of the check")
                    .allowing(model.url());
            scenario.createRecipeAndStation();
            Cluster.sh("kubectl agent run %1$s --name %1$s --task-id ENG-7".formatted(scenario.name));
            AgentRun run = new AgentRun(scenario.name);
            AgentStatus status = run.awaitEnd();
            run.awaitRecord();
            Cluster.sh("kubectl delete agent " + scenario.name);

            RunRecord record = run.record();
            assertThat(record.missing()).isEmpty();
            assertThat(record.summary().startedBy())
                    .startsWith(Cluster.sh("kubectl auth whoami --output jsonpath={.status.userInfo.username}"));
            assertThat(record.summary().costUsd()).isPositive().isEqualTo(status.costUsd());
            assertThat(record.summary().repoId())
                    .isEqualTo(scenario.repo.repoApi("GET", "", null).path("id").asText());
            assertThat(record.launch().prompt()).isEqualTo("Fix it.");
            assertThat(record.agent().at("/status/network").toString()).contains("refused.invalid");
            assertThat(Cluster.sh("kubectl agent record %1$s --log verifier; kubectl agent logs %1$s 2>&1"
                            .formatted(scenario.name)))
                    .contains("the output of the check", "Added a.");
            assertThat(Cluster.sh("kubectl agent list --archived --outcome succeeded --since 1h --repo "
                                    + scenario.repo.fullName())
                            .lines())
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains(scenario.name, status.prUrl());
            assertThat(Cluster.sh("kubectl agent cost --by repo --since 1h --output csv --recipe " + scenario.name))
                    .contains("\n" + scenario.repo.fullName() + ",1,0.");

            assertThat(Cluster.sh("kubectl agent continue --follow %s 'And more.' 2>/dev/null"
                            .formatted(record.summary().uid())))
                    .isEqualTo(status.prUrl());
            assertThat(model.requests().getLast().text()).containsSubsequence("Added a.", "And more.");

            assertThat(Cluster.sh("kubectl agent retry %1$s --name %1$s-again --output json 2>/dev/null"
                            .formatted(scenario.name)))
                    .contains("ENG-7");
            Cluster.sh("kubectl delete agent " + scenario.name + "-again");
        }
    }

    /** As when its node is lost, the pod and its log are gone at once. The commit is also too large to pass through a log. */
    @Test
    void aCheckpointOutlivesItsPod() {
        Scenario scenario = Scenario.withScriptAgent(
                "head -c 2000000 /dev/urandom > big; git add -A; git commit -qm Big; sleep 600");
        AgentRun run = scenario.start();
        run.awaitReason("AgentRunning");
        await().atMost(AgentRun.LONG_TIMEOUT)
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .until(() -> run.record().work() != null);
        Cluster.sh("kubectl delete pod --force --grace-period 0 " + run.status().podName());

        assertThat(run.awaitEnd().holdsKeptWork()).isTrue();
        AgentRun.assertSucceeded(scenario.redeliver().awaitEnd());
        assertThat(scenario.repo.inFreshClone("git cat-file -s origin/%s:big".formatted(scenario.branch())))
                .isEqualTo("2000000");
    }
}
