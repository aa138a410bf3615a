package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HangingForgeTest extends SpawnerFixture {
    private static final String ADD_LABEL = "POST .*/issues/1/labels";
    private static final String LIST_ISSUES = "GET .*/issues";

    @Test
    void fortyHangingPollsDelayNoOtherResource(@TempDir Path folder) {
        hangOn(".*");
        List<String> hanging =
                IntStream.range(0, 40).mapToObj(i -> "hanging-" + i).toList();
        hanging.forEach(name ->
                cluster.createWithoutWaiting(AgentSpawner.class, name, "spec: { stationRef: fixer, issues: {} }"));
        awaitHungRequests(40);

        try (GitHubStandIn healthy = new GitHubStandIn(folder, "127.0.0.1")) {
            healthy.createRepository("acme/app");
            GitHubIssues.Issue issue = healthy.issues().open("text").label(GitHubIssues.WRITER, READY);
            createRecipeAndStation("other", healthy);
            cluster.create(AgentSpawner.class, "other", "spec: { stationRef: other, issues: {} }");
            awaitOnlyRun();
            awaitReason("other", Reason.ACTIVE);

            assertThat(issue.labels()).containsExactly(WORKING);
            assertThat(cluster.create(Agent.class, "manual", "spec: { stationRef: fixer }"))
                    .matches(Agent::hasStarted);
            assertThat(cluster.get(AgentDefinition.class, "other").getStatus()).isNotNull();
            assertThat(cluster.get(Station.class, "other").getStatus()).isNotNull();
        }

        releaseForge();
        // On a slow machine, a hanging request may have timed out, and its spawner then waits for the next poll.
        cluster.advance(Duration.ofMinutes(1));
        hanging.forEach(name -> awaitReason(name, Reason.ACTIVE));
    }

    @Test
    void theScheduleFiresWhileThePollHangsAndThatPollStillCompletes() {
        GitHubIssues.Issue issue = openLabelledIssue();
        hangOn(LIST_ISSUES);
        createSpawner("issues: { pollSeconds: 1 }, schedule: '* * * * *'");
        awaitHungRequests(1);

        cluster.advance(Duration.ofMinutes(1));
        cluster.advance(Duration.ofMinutes(1));

        assertThat(cluster.list(Agent.class)).hasSize(2).allMatch(Agent::hasStarted);
        assertThat(hungRequests).hasValue(1);
        assertThat(conditions(SPAWNER))
                .as("nothing is known about the forge yet")
                .isEmpty();

        releaseForge();
        awaitReason(Reason.ACTIVE);
        assertThat(issue.labels()).containsExactly(WORKING);
        assertThat(spawner().getStatus().lastScheduleTime()).isEqualTo("2026-01-01T00:02:00Z");
    }

    @Test
    void suspendingDuringAPollStartsNothing() {
        GitHubIssues.Issue issue = openLabelledIssue();
        hangOn(LIST_ISSUES);
        createSpawner("issues: {}");
        awaitHungRequests(1);

        cluster.patch(AgentSpawner.class, SPAWNER, "spec: { suspend: true }");
        releaseForge();
        awaitReason(Reason.SUSPENDED);
        cluster.advance(Duration.ofMinutes(1));

        cluster.eventually(() -> assertThat(cluster.list(Agent.class)).isEmpty());
        assertThat(cluster.list(Job.class)).isEmpty();
        assertThat(issue.labels()).containsExactly(READY);
    }

    @Test
    void anEditDuringAPollStartsOneRunWithTheNewSpec() {
        openLabelledIssue();
        hangOn(LIST_ISSUES);
        createSpawner("issues: {}, parameters: { team: old }");
        awaitHungRequests(1);

        cluster.patch(AgentSpawner.class, SPAWNER, "spec: { parameters: { team: new } }");
        assertThat(hungRequests).hasValue(1);
        releaseForge();

        assertThat(awaitReason(Reason.ACTIVE).getObservedGeneration()).isEqualTo(2);
        assertThat(cluster.get(Agent.class, awaitOnlyRun()).getSpec().parameters())
                .containsEntry("team", "new");
        assertThat(cluster.requests("POST .*/jobs")).hasSize(1);
    }

    @Test
    void aPollNeverOverwritesAStatusThatSomeoneElseWrote() {
        openLabelledIssue();
        hangOn(ADD_LABEL);
        createSpawner("issues: {}, schedule: '* * * * *'");
        awaitHungRequests(1);
        String agent = spawner().getStatus().issues().getFirst().agent();

        cluster.patch(AgentSpawner.class, SPAWNER, "status: { issues: null }");
        cluster.advance(Duration.ofMinutes(1));
        releaseForge();

        cluster.eventually(() -> {
            cluster.advance(Duration.ofMillis(10));
            assertThat(cluster.get(Agent.class, agent)).isNull();
        });
        assertThat(spawner().getStatus().issues()).isEmpty();
        assertThat(cluster.requests("PATCH .*/agents/" + agent)).as("releases").isEmpty();
    }

    @Test
    void aNewLeaderCompletesAClaimThatItsPredecessorWasMaking() {
        GitHubIssues.Issue issue = openLabelledIssue();
        hangOn(ADD_LABEL);
        createSpawner("issues: {}");
        awaitHungRequests(1);

        cluster.stopOperator();
        assertThat(cluster.list(Agent.class)).singleElement().matches(Agent::awaitsRelease);
        cluster.startOperator();
        awaitHungRequests(2);
        releaseForge();

        awaitOnlyRun();
        assertThat(cluster.requests("POST .*/(agents|jobs)")).hasSize(2);
        assertThat(issue.labels()).containsExactly(WORKING);
        assertThat(issue.comments()).isEmpty();
    }

    @Test
    void deletingDuringAPollReleasesNoAgentAndBlocksTheIssue() {
        GitHubIssues.Issue issue = openLabelledIssue();
        hangOn("DELETE .*/labels/" + BLOCKED);
        createSpawner("issues: {}");
        awaitHungRequests(1);

        cluster.delete(AgentSpawner.class, SPAWNER);

        assertThat(spawner()).isNull();
        awaitLabels(issue, BLOCKED);
        assertThat(cluster.list(Job.class)).isEmpty();
    }
}
