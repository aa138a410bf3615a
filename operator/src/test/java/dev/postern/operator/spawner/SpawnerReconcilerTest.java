package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpawnerReconcilerTest extends SpawnerFixture {
    private static final Duration POLL_INTERVAL = Duration.ofMinutes(1);

    @Test
    void aScheduleStartsAnAgentWithTheSpawnersParameters() {
        createSpawner("schedule: '* * * * *', parameters: { task: tidy }");
        assertThat(cluster.list(Agent.class)).isEmpty();

        cluster.advance(Duration.ofMinutes(1));

        assertThat(awaitOnlyRun()).isEqualTo("worker-29453761");
        assertThat(cluster.list(Agent.class).getFirst().getSpec().parameters()).isEqualTo(Map.of("task", "tidy"));
        assertThat(github.requests()).isEmpty();
    }

    @Test
    void anAgentsEndReachesItsIssueWithoutWaitingForTheNextPoll() {
        GitHubIssues.Issue issue = openLabelledIssue();
        createSpawner("issues: {}");
        String agent = awaitOnlyRun();

        cluster.patch(Agent.class, agent, "status: { phase: Failed, failureReason: it broke }");

        awaitLabels(issue, BLOCKED);
        assertThat(issue.comments()).singleElement().asString().contains("it broke");
    }

    @Test
    void anInvalidScheduleStallsTheSpawner() {
        createSpawner("schedule: '61 * * * *'");

        assertThat(awaitReason(Reason.INVALID_SCHEDULE).getType()).isEqualTo("Stalled");
    }

    @Test
    void aBadTokenStallsTheSpawnerUntilTheSecretIsCorrected() {
        cluster.patch(Secret.class, Api.SECRET, tokenData("a-wrong-token"));
        createSpawner("issues: {}");
        Condition stalled = awaitReason(Reason.BAD_CREDENTIAL);
        assertThat(stalled.getType()).isEqualTo("Stalled");
        assertThat(stalled.getMessage()).contains("401").containsPattern("under the key \\w+ of agent-secrets");
        cluster.advance(POLL_INTERVAL);
        cluster.eventually(() -> assertThat(github.requests()).hasSizeGreaterThan(2));

        cluster.patch(Secret.class, Api.SECRET, tokenData(GitHubStandIn.TOKEN));
        cluster.advance(POLL_INTERVAL);

        assertThat(awaitReason(Reason.ACTIVE).getType()).isEqualTo("Ready");
        assertThat(cluster.list(Event.class))
                .extracting(Event::getType, Event::getReason, Event::getMessage)
                .containsExactly(tuple("Warning", "BadCredential", stalled.getMessage()));
    }

    @Test
    void aMissingRecipeIsWaitedFor() {
        cluster.delete(AgentDefinition.class, RECIPE);
        createSpawner("issues: {}");

        assertThat(awaitReason(Reason.RECIPE_NOT_FOUND).getType()).isEqualTo("Reconciling");
    }

    @Test
    void aServerErrorIsTransientAndItsMessageHidesTheToken() {
        github.intercept((_, _) -> Server.Response.json(500, Map.of("message", "about " + GitHubStandIn.TOKEN)));
        createSpawner("issues: {}");

        Condition reconciling = awaitReason(Reason.FORGE_UNAVAILABLE);

        assertThat(reconciling.getType()).isEqualTo("Reconciling");
        assertThat(reconciling.getMessage()).contains("about ***");
    }

    @Test
    void aRateLimitIsObeyedEvenAfterAnEdit() {
        github.intercept((_, _) -> new Server.Response(403, Map.of("Retry-After", "600"), ""));
        createSpawner("issues: {}");
        assertThat(awaitReason(Reason.RATE_LIMITED).getType()).isEqualTo("Reconciling");
        github.intercept((request, next) -> next.handle(request));

        cluster.advance(Duration.ofSeconds(599));
        cluster.patch(AgentSpawner.class, SPAWNER, "spec: { issues: { pollSeconds: 1 } }");
        cluster.eventually(
                () -> assertThat(spawner().getStatus().observedGeneration()).isEqualTo(2));
        assertThat(github.requests()).hasSize(1);

        cluster.advance(Duration.ofSeconds(1));
        awaitReason(Reason.ACTIVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"issues: {}", "schedule: '* * * * *'"})
    void anAgentThatTheApiServerKeepsRejectingIsReportedAndRetried(String trigger) {
        openLabelledIssue();
        cluster.reject("POST .*/agents", 403, "denied by a policy");
        createSpawner(trigger);

        cluster.eventually(() -> {
            cluster.advance(Duration.ofSeconds(1));
            assertThat(conditions(SPAWNER)).extracting(Condition::getReason).contains("OperatorError");
        });
        assertThat(awaitReason(Reason.OPERATOR_ERROR).getMessage()).contains("denied by a policy");

        cluster.respondNormally();
        cluster.eventually(() -> {
            cluster.advance(Duration.ofSeconds(1));
            assertThat(cluster.list(Job.class)).isNotEmpty();
        });
        awaitReason(Reason.ACTIVE);
    }

    @Test
    void theRequestsOfAReconcileDoNotDependOnTheNumberOfAgents() {
        cluster.patch(Station.class, RECIPE, "spec: { maxConcurrentRuns: 1 }");
        createSpawner("issues: { pollSeconds: 3600 }, schedule: '* * * * *'");
        awaitReason(Reason.ACTIVE);
        IntStream.range(0, 20).forEach(_ -> cluster.advance(Duration.ofMinutes(1)));
        assertThat(cluster.list(Agent.class)).hasSize(20).noneMatch(Agent::hasEnded);
        cluster.resetCounts();

        cluster.patch(AgentSpawner.class, SPAWNER, "spec: { concurrencyPolicy: Forbid }");
        cluster.eventually(
                () -> assertThat(spawner().getStatus().observedGeneration()).isEqualTo(2));
        cluster.advance(Duration.ofMinutes(1));

        assertThat(cluster.list(Agent.class)).hasSize(20);
        assertThat(cluster.requests("GET .*/team/agents([/?].*)?"))
                .singleElement()
                .asString()
                .endsWith("/worker-29453780");
    }
}
