package dev.postern.operator.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From an Agent to its Job, on the mock server. */
class AgentLaunchTest {
    private static final String CREATE_JOB = "POST .*/jobs";

    @AutoClose
    private final MockCluster cluster = new MockCluster("networkPolicy: { podSelector: {} }").startOperator();

    private final Manifests create = new Manifests(cluster);

    private Agent agent() {
        return cluster.get(Agent.class, "run");
    }

    @Test
    void anAgentGetsOnePlanAndOneJobEvenIfTheOperatorRestarts() {
        create.recipeAndStation("s", "{}");
        create.agent("run", "s");
        cluster.stopOperator();
        cluster.startOperator();

        assertThat(agent().getStatus().jobName()).isEqualTo("agent-job-run");
        assertThat(cluster.list(Secret.class)).hasSize(1);
        assertThat(cluster.requests(CREATE_JOB)).hasSize(1);
    }

    @Test
    void anAgentWaitsTenMinutesForItsStationAcrossARestart() {
        assertThat(create.agent("run", "s").reason()).contains(Reason.STATION_NOT_FOUND);

        cluster.advance(Duration.ofMinutes(9));
        cluster.stopOperator();
        cluster.startOperator();
        assertThat(agent().hasEnded()).isFalse();
        cluster.advance(Duration.ofMinutes(1));

        assertThat(agent().getStatus().failureReason()).contains("the Station s was not found");
    }

    @Test
    void anAgentStartsWhenItsStationAndThenItsRecipeAppear() {
        create.agent("run", "s");

        create.station("s", "{}");
        assertThat(agent().reason()).contains(Reason.RECIPE_NOT_FOUND);
        create.recipe("s", "{}");

        assertThat(agent().hasStarted()).isTrue();
    }

    @Test
    void aRecipeThatWasEditedJustBeforeItsAgentIsUsedAlthoughItsWatchLags() {
        create.recipeAndStation("s", "{}");
        create.agent("earlier", "s");
        cluster.dropWatchEvents(AgentDefinition.class);

        cluster.patch(AgentDefinition.class, "s", "spec: { prompt: The edited prompt }");
        create.agent("run", "s");

        assertThat(cluster.list(Secret.class))
                .filteredOn(plan -> plan.hasOwnerReferenceFor(agent()))
                .singleElement()
                .satisfies(plan -> assertThat(plan.getStringData().toString()).contains("The edited prompt"));
    }

    @Test
    void agentsThatArrivedTogetherShareTheReadsAndTheNetworkPolicy() {
        create.recipeAndStation("s", "{}");
        cluster.stopOperator();
        create.burst("run", 20, "s");
        cluster.resetCounts();

        cluster.startOperator();

        assertThat(cluster.list(Job.class)).hasSize(20);
        assertThat(cluster.requests("GET .*/stations/s")).hasSize(1);
        assertThat(cluster.requests("GET .*/agentdefinitions/s")).hasSize(1);
        assertThat(cluster.requests("PATCH .*/networkpolicies/.*")).hasSize(1);
    }

    @Test
    void aNetworkPolicyThatWasDeletedIsBackBeforeTheNextJob() {
        create.recipeAndStation("s", "{}");
        create.agent("earlier", "s");
        cluster.delete(NetworkPolicy.class, "postern-runs");
        cluster.resetCounts();

        create.agent("run", "s");

        assertThat(cluster.get(NetworkPolicy.class, "postern-runs")).isNotNull();
        assertThat(cluster.requests(".*/(networkpolicies/.*|jobs)"))
                .map(request -> request.split(" ")[0])
                .containsExactly("PATCH", "POST");
    }

    @Test
    void aJobThatBelongsToSomethingElseIsWaitedForHalfAnHour() {
        create.recipeAndStation("s", "{}");
        cluster.create(Job.class, "agent-job-run", "{}");

        assertThat(create.agent("run", "s").reason()).contains(Reason.JOB_NAME_TAKEN);
        cluster.advance(Duration.ofMinutes(29));
        assertThat(agent().hasEnded()).isFalse();
        cluster.advance(Duration.ofMinutes(1));

        assertThat(agent().getStatus().failureReason()).contains("agent-job-run", "use another name");
    }

    @Test
    void anInvalidJobIsAPermanentFailure() {
        create.recipeAndStation("s", "{}");
        cluster.reject(CREATE_JOB, 422, "spec.template is wrong");

        Agent agent = create.agent("run", "s");

        assertThat(agent.reason()).contains(Reason.INVALID_JOB);
        assertThat(agent.getStatus().failureReason()).contains("spec.template is wrong");
    }

    @Test
    void anExhaustedQuotaIsWaitedForWithoutATimeLimit() {
        create.recipeAndStation("s", "{}");
        cluster.reject(
                CREATE_JOB,
                403,
                "exceeded quota: q, requested: count/jobs.batch=1, used: count/jobs.batch=5, limited: count/jobs.batch=5");

        create.agent("run", "s");
        cluster.advance(Duration.ofDays(1));
        assertThat(agent().reason()).contains(Reason.QUOTA_EXHAUSTED);
        cluster.resetCounts();
        for (int seconds = 0; seconds < 240; seconds += 5) {
            cluster.advance(Duration.ofSeconds(5));
        }
        assertThat(cluster.requests(CREATE_JOB)).hasSize(2);
        cluster.respondNormally();
        cluster.advance(Duration.ofMinutes(2));

        assertThat(agent().hasStarted()).isTrue();
    }

    @Test
    void aServerErrorIsRetriedAndTheAgentKeepsItsSlot() {
        create.recipeAndStation("s", "maxConcurrentRuns: 1");
        cluster.reject(CREATE_JOB, 500, "etcd is down");

        assertThat(Manifests.message(create.agent("run", "s"))).contains("will try again", "etcd is down");
        assertThat(create.agent("next", "s").reason()).contains(Reason.QUEUED);
        cluster.respondNormally();

        cluster.eventually(() -> assertThat(agent().hasStarted()).isTrue());
        assertThat(cluster.list(Job.class)).hasSize(1);
    }
}
