package dev.postern.operator.agent;

import static dev.postern.operator.agent.MockPod.RUNNING;
import static dev.postern.operator.agent.MockPod.exited;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.kit.Server;
import dev.postern.operator.MockCluster;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From an Agent's Job to its result, on the mock server. */
class AgentRunTest {
    private static final String PR_URL = "https://forge.invalid/acme/app/pulls/1";
    private static final String OPENED =
            Json.write(Event.Delivery.opened(PR_URL, new ChangeSummary("b", "c", 1, 2, 3)));
    private static final int MORE_THAN_THREADS = MockCluster.RECONCILER_THREADS + 1;

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    @BeforeEach
    void createStation() {
        create.recipe("s", "{ model: exec, tool_config: { command: ['true'] } }");
        create.station("s", "{}");
    }

    private Agent agent() {
        return cluster.get(Agent.class, "run");
    }

    private MockPod start(String agent, String station) {
        create.agent(agent, station);
        MockPod pod = MockPod.create(cluster, agent, agent + "-pod");
        pod.setContainers("node", RUNNING, RUNNING);
        return pod;
    }

    private AgentStatus awaitEnd() {
        cluster.eventually(() ->
                assertThat(agent().getStatus()).matches(status -> status.phase().ended()));
        return agent().getStatus();
    }

    @Test
    void onlyThePodThatTheStatusNamesLosesItsSchedulingGate() {
        create.agent("run", "s");
        cluster.resetCounts();

        MockPod first = MockPod.create(cluster, "run", "first");
        MockPod second = MockPod.create(cluster, "run", "second");

        assertThat(agent().getStatus().podName()).isEqualTo("first");
        assertThat(first.get().getSpec().getSchedulingGates()).isEmpty();
        assertThat(second.get().getSpec().getSchedulingGates()).isNotEmpty();
        assertThat(cluster.requests("(PUT|PATCH) .*").getFirst()).endsWith("/agents/run/status");
    }

    @Test
    void aDeliveredRunReportsItsPullRequestItsOutputAndItsSteps() {
        MockPod pod = start("run", "s");
        assertThat(agent().reason()).contains(Reason.AGENT_RUNNING);
        pod.setLog("agent", "all done\n");

        pod.setContainers("node", exited(0, ""), exited(0, OPENED));

        AgentStatus status = awaitEnd();
        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.SUCCEEDED);
        assertThat(status.prUrl()).isEqualTo(PR_URL);
        assertThat(status.output()).isEqualTo("all done\n");
        assertThat(cluster.meters()
                        .get("postern.runs")
                        .tag("outcome", "succeeded")
                        .counter()
                        .count())
                .isOne();
        cluster.eventually(() -> assertThat(cluster.list(io.fabric8.kubernetes.api.model.Event.class))
                .map(event -> event.getReason())
                .containsExactlyInAnyOrder("JobCreated", "AgentRunning", "PullRequestOpened"));
    }

    @Test
    void cancellingExpiresThePodsDeadlineAndKeepsTheWork() {
        MockPod pod = start("run", "s");

        assertThat(cluster.patch(Agent.class, "run", "spec: { cancel: true }").reason())
                .contains(Reason.STOPPING);
        assertThat(pod.get().getSpec().getActiveDeadlineSeconds()).isOne();
        String report = Json.write(Event.Delivery.skipped("stopped").withKept(KeptWork.of("start", "tip")));
        pod.setLog("courier", Json.write(KeptFile.BUNDLE.toChunks(new byte[3]).getFirst()) + "\n" + report);
        pod.setContainers("node", exited(143, ""), exited(0, report));

        AgentStatus status = awaitEnd();
        assertThat(agent().reason()).contains(Reason.CANCELLED);
        assertThat(cluster.get(Secret.class, status.delivery().undelivered().secret())
                        .getData())
                .containsKey("work.bundle");
    }

    @Test
    void aPodThatAdmissionRefusesIsExplainedWithoutPollingAndFailsAfterHalfAnHour() {
        create.agent("run", "s");
        cluster.resetCounts();
        cluster.advance(Duration.ofMinutes(29));
        assertThat(cluster.reconciles("Agent/.*")).isEmpty();

        cluster.create(
                io.fabric8.kubernetes.api.model.Event.class,
                "refused",
                "{ type: Warning, message: violates PodSecurity, involvedObject: { kind: Job, name: agent-job-run, uid: '%s' } }"
                        .formatted(cluster.get(Job.class, "agent-job-run")
                                .getMetadata()
                                .getUid()));
        assertThat(Manifests.message(agent())).isEqualTo("violates PodSecurity");
        cluster.advance(Duration.ofMinutes(1));

        assertThat(agent().getStatus().failureReason()).contains("30 minutes", "violates PodSecurity");
        assertThat(cluster.list(Job.class)).isEmpty();
        assertThat(cluster.requests("GET .*/namespaces/.*/events.*")).isEmpty();
    }

    @Test
    void anEvictionEventStartsFollowingTheCouriersLog() {
        MockPod pod = start("run", "s");
        assertThat(cluster.requests(pod.logRequest("courier"))).isEmpty();

        cluster.create(
                io.fabric8.kubernetes.api.model.Event.class,
                "evicted",
                "{ reason: Evicted, message: low on disk, involvedObject: { kind: Pod, name: run-pod, uid: '%s' } }"
                        .formatted(pod.get().getMetadata().getUid()));

        cluster.eventually(() -> assertThat(cluster.requests(pod.logRequest("courier")))
                .anyMatch(request -> request.contains("follow=true")));
    }

    @Test
    void aSuspendedJobWaitsWithoutATimeLimitAndThenGetsItsFullTimeForAPod() {
        create.agent("run", "s");

        cluster.patch(Job.class, "agent-job-run", "status: { conditions: [{ type: Suspended, status: 'True' }] }");
        cluster.advance(Duration.ofDays(1));

        assertThat(agent().reason()).contains(Reason.JOB_SUSPENDED);
        assertThat(agent().getStatus().phase()).isEqualTo(AgentStatus.Phase.PENDING);
        cluster.patch(Job.class, "agent-job-run", "status: { conditions: [{ type: Suspended, status: 'False' }] }");
        cluster.advance(Duration.ofMinutes(29));
        assertThat(agent().getStatus().phase()).isEqualTo(AgentStatus.Phase.RUNNING);
    }

    @Test
    void runningOutOfMemoryNamesTheLimitAndWhereToRaiseIt() {
        MockPod pod = start("run", "s");

        pod.setContainers(
                "node",
                "{ terminated: { exitCode: 137, reason: OOMKilled } }",
                exited(0, Json.write(Event.Delivery.skipped("x"))));

        assertThat(awaitEnd().failureReason()).contains("at its limit of 4Gi", "run.resources.agent");
    }

    @Test
    void anEditAfterTheEndIsObservedAndChangesNothingElse() {
        MockPod pod = start("run", "s");
        pod.setLog("agent", "all done\n");
        pod.setContainers("node", exited(0, ""), exited(0, OPENED));
        AgentStatus ended = awaitEnd();

        AgentStatus edited =
                cluster.patch(Agent.class, "run", "spec: { cancel: true }").getStatus();

        assertThat(edited.observedGeneration()).isEqualTo(2);
        assertThat(edited.conditions()).allMatch(condition -> condition.getObservedGeneration() == 2);
        assertThat(edited)
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*observedGeneration")
                .isEqualTo(ended);
    }

    @Test
    void theStatusKeepsTheDefaultBranchThatInitFound() {
        create.recipe("any", "delivery: { pullRequest: { base: HEAD } }");
        create.station("any", "{}");
        MockPod pod = start("run", "any");
        String report = Json.write(Map.of("head", "fix", "base", "trunk"));

        cluster.patch(
                Pod.class,
                pod.name(),
                "status: { initContainerStatuses: [{ name: init, state: %s }] }".formatted(exited(0, report)));
        pod.setContainers("node", exited(0, ""), RUNNING);

        assertThat(agent().getStatus().destination().base()).isEqualTo("trunk");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aVerifierThatExitsLateDoesNotCostThePodButOneThatHangsDoes(boolean exits) {
        create.recipe(
                "checked",
                "{ model: exec, tool_config: { command: ['true'] }, verify: { checks: [{ name: test, run: 'true' }] } }");
        create.station("checked", "{}");
        MockPod pod = start("run", "checked");
        String status =
                "status: { containerStatuses: [{ name: agent, state: %s }, { name: courier, state: %s }, { name: verifier, state: %s }] }";
        cluster.patch(Pod.class, pod.name(), status.formatted(exited(0, ""), exited(0, OPENED), RUNNING));
        awaitEnd();
        cluster.awaitIdle();
        assertThat(cluster.list(Job.class)).hasSize(1);

        if (exits) {
            cluster.patch(Pod.class, pod.name(), status.formatted(exited(0, ""), exited(0, OPENED), exited(0, "")));
        }
        cluster.advance(Duration.ofMinutes(1));

        cluster.eventually(() -> assertThat(cluster.list(Job.class)).hasSize(exits ? 1 : 0));
    }

    @Test
    void aDeletedJobIsNotCreatedAgain() {
        create.agent("run", "s");

        cluster.delete(Job.class, "agent-job-run");

        assertThat(awaitEnd().phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(agent().reason()).contains(Reason.JOB_DELETED);
        assertThat(cluster.list(Job.class)).isEmpty();
    }

    @Test
    void aKubeletThatHangsDelaysNoRunOnAnotherNode() {
        MockPod healthy = start("run", "s");
        for (int index = 0; index < MORE_THAN_THREADS; index++) {
            MockPod pod = start("hung" + index, "s");
            pod.hangOnLogRequests();
            pod.setContainers("hung-node", exited(0, ""), exited(0, OPENED));
        }
        cluster.eventually(
                () -> assertThat(cluster.requests("GET .*/pods/hung.*/log.*")).isNotEmpty());

        healthy.setContainers("node", exited(0, ""), exited(0, OPENED));

        assertThat(awaitEnd().prUrl()).isEqualTo(PR_URL);
        assertThat(cluster.list(Agent.class)).filteredOn(Agent::hasEnded).hasSize(1);
    }

    @Test
    void aForgeThatHangsDelaysNoOtherAgent() {
        CompletableFuture<Server.Response> answer = new CompletableFuture<>();
        try (Server forge = new Server(_ -> answer.join())) {
            cluster.create(Secret.class, Api.SECRET, "data: { GH_TOKEN_APP: bWFkZS11cA== }");
            create.recipe("lost", Manifests.deliveringRecipe(forge.url()));
            create.station("lost", "{}");
            for (int index = 0; index < MORE_THAN_THREADS; index++) {
                cluster.delete(Pod.class, start("lost" + index, "lost").name());
            }
            cluster.eventually(() -> assertThat(forge.requests()).hasSize(MORE_THAN_THREADS));

            assertThat(create.agent("run", "s").hasStarted()).isTrue();

            assertThat(cluster.list(Agent.class)).noneMatch(Agent::hasEnded);
            answer.complete(Server.Response.json(403, Map.of("message", "no access")));
            cluster.eventually(() -> assertThat(
                            cluster.get(Agent.class, "lost0").getStatus().failureReason())
                    .contains("the pod was stopped", "could not check on the forge"));
        }
    }
}
