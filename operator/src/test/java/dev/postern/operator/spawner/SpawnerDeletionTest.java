package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SpawnerDeletionTest extends SpawnerFixture {
    private static final String WITH_OLD_FINALIZER = """
            metadata: { finalizers: [%s agents.re-cinq.com/issues] }
            spec: { stationRef: fixer, issues: {} }
            """;

    @Test
    void deletingAnAgentBlocksItsIssueAndStartsTheNext() {
        GitHubIssues.Issue first = openLabelledIssue();
        GitHubIssues.Issue second = openLabelledIssue();
        createSpawner("issues: {}");
        String agent = awaitOnlyRun();

        cluster.delete(Agent.class, agent);

        awaitLabels(second, WORKING);
        assertThat(first.labels()).containsExactly(BLOCKED);
        assertThat(first.comments()).singleElement().asString().contains("the Agent was deleted", agent);
    }

    @Test
    void aSpawnerIsGoneAtOnceAndItsIssueIsBlockedWhenTheForgeAnswers() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        String agent = awaitOnlyRun();
        awaitReason(Reason.ACTIVE);
        hangOn(".*");

        cluster.delete(AgentDefinition.class, RECIPE);
        cluster.delete(AgentSpawner.class, SPAWNER);
        awaitHungRequests(1);
        assertThat(spawner()).isNull();
        releaseForge();

        awaitLabels(issue, BLOCKED);
        assertThat(issue.comments()).singleElement().asString().contains("the AgentSpawner was deleted", agent);
    }

    @Test
    void theCleanUpIsRetriedAfterAServerError() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);
        AtomicInteger removals = new AtomicInteger();
        github.intercept((request, next) -> request.method().equals("DELETE") && removals.incrementAndGet() == 1
                ? Server.Response.json(502, Map.of())
                : next.handle(request));

        cluster.delete(AgentSpawner.class, SPAWNER);

        awaitLabels(issue, BLOCKED);
        assertThat(issue.comments()).hasSize(1);
    }

    /** This is what happens when a namespace is deleted. */
    @Test
    void theCleanUpNeedsNoSecretEvenIfTheDeletionInterruptsAPoll() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);
        hangOn("GET .*/issues");
        cluster.advance(Duration.ofMinutes(1));
        awaitHungRequests(1);

        cluster.delete(Secret.class, Api.SECRET);
        cluster.delete(AgentSpawner.class, SPAWNER);

        awaitLabels(issue, BLOCKED);
    }

    @Test
    void theCleanUpNeedsNoSecretAfterAForegroundDeletion() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);
        cluster.patch(AgentSpawner.class, SPAWNER, "metadata: { finalizers: [foregroundDeletion] }");

        cluster.delete(Secret.class, Api.SECRET);
        cluster.delete(AgentSpawner.class, SPAWNER);
        // A real API server raises the generation when it marks an object for deletion. The mock needs an edit.
        cluster.patch(AgentSpawner.class, SPAWNER, "spec: { suspend: true }");
        assertThat(spawner().getMetadata().getGeneration()).isEqualTo(2);
        cluster.patch(AgentSpawner.class, SPAWNER, "metadata: { finalizers: [] }");

        awaitLabels(issue, BLOCKED);
    }

    @Test
    void theCleanUpIncludesAClaimThatTheCacheMissed() {
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);
        cluster.dropWatchEvents(AgentSpawner.class);
        GitHubIssues.Issue issue = openLabelledIssue();
        cluster.advance(Duration.ofMinutes(1));
        awaitOnlyRun();
        cluster.resumeWatchEvents(AgentSpawner.class);

        cluster.delete(AgentSpawner.class, SPAWNER);

        awaitLabels(issue, BLOCKED);
    }

    @Test
    void aSpawnerWithAClaimCanBeDeletedWithoutAnOperator() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);

        cluster.stopOperator();
        cluster.delete(AgentSpawner.class, SPAWNER);

        assertThat(spawner()).isNull();
        assertThat(issue.labels())
                .as("stopping the operator is not taken for a deletion")
                .containsExactly(WORKING);
    }

    @Test
    void theFinalizerOfAnEarlierReleaseIsRemovedAndOthersStay() {
        cluster.stopOperator();
        cluster.create(AgentSpawner.class, SPAWNER, WITH_OLD_FINALIZER.formatted("example.com/other,"));

        cluster.startOperator();

        cluster.eventually(() -> assertThat(spawner().getFinalizers()).containsExactly("example.com/other"));
    }

    @Test
    void aDeletionThatWaitsForThatFinalizerCompletesAndBlocksTheIssue() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        awaitReason(Reason.ACTIVE);
        cluster.stopOperator();
        cluster.patch(AgentSpawner.class, SPAWNER, WITH_OLD_FINALIZER.formatted(""));
        cluster.delete(AgentSpawner.class, SPAWNER);
        assertThat(spawner().isMarkedForDeletion()).isTrue();

        cluster.startOperator();

        awaitLabels(issue, BLOCKED);
        assertThat(spawner()).isNull();
    }
}
