package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.AgentTracker;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests a Station's concurrency limits, and the ways to stop a run. */
class QueueIT {
    @AutoClose
    private final AgentTracker tracker = new AgentTracker();

    QueueIT() throws IOException {}

    private Scenario withoutDelivery(String script, String station) {
        Scenario scenario = Scenario.withoutRepo()
                .withScript(tracker.wrap(script))
                .unrestricted()
                .patchRecipe("{ delivery: null, resources: null }")
                .patchStation(station);
        scenario.createRecipeAndStation();
        return scenario;
    }

    @Test
    void aBurstRunsOneAtATimeOldestFirstAndSaysWhatItWaitsFor() {
        Scenario scenario = withoutDelivery("sleep 1", "concurrencyPolicy: Forbid");
        List<AgentRun> runs =
                Stream.of("z", "y", "x", "w").map(scenario::createAgent).toList();
        AgentRun dropped = runs.get(2);

        assertThat(runs.getLast().awaitReason("Queued").conditions().getFirst().getMessage())
                .contains(scenario.name, "concurrency limit");
        dropped.cancel();

        AgentRun.assertFailed(dropped.awaitEnd(), "cancelled");
        AgentRun.assertSucceeded(runs.getLast().awaitEnd());
        assertThat(dropped.job()).isNull();
        assertThat(tracker.started())
                .isEqualTo(runs.stream()
                        .filter(run -> !run.equals(dropped))
                        .map(AgentRun::name)
                        .toList());
        assertThat(tracker.peak()).isOne();
        await().untilAsserted(() -> assertThat(
                        Cluster.sh("kubectl get events --field-selector involvedObject.kind=Agent,involvedObject.name="
                                        + runs.getLast().name() + " --output 'jsonpath={..reason}'")
                                .split(" "))
                .contains("Queued", "JobCreated", "Completed")
                .doesNotHaveDuplicates());
    }

    @Test
    void replaceEndsTheOldestBeforeTheNewestStarts() {
        Scenario scenario = withoutDelivery("sleep 600", "concurrencyPolicy: Replace");
        AgentRun old = scenario.createAgent("old");
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> tracker.alive() == 1);

        AgentRun fresh = scenario.createAgent("new");
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> tracker.started().size() == 2);

        AgentRun.assertFailed(old.status(), "to make room for " + fresh.name());
        assertThat(tracker.peak()).isOne();

        Cluster.sh("kubectl delete agent " + fresh.name());
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .until(() -> fresh.job() == null
                        && fresh.pods().isEmpty()
                        && fresh.secrets().isEmpty());
    }

    @Test
    void cancelStopsAnAgentThatIgnoresSigtermAndKeepsItsLogAndItsWork() {
        Scenario scenario = Scenario.withScriptAgent(
                        Scenario.COMMIT + "; echo at work; trap '' TERM; " + tracker.wrap("sleep 600"))
                .unrestricted();
        AgentRun run = scenario.start();
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> tracker.alive() == 1);

        run.cancel();
        AgentStatus status = run.awaitEnd(AgentRun.SHORT_TIMEOUT);

        AgentRun.assertFailed(status, "cancelled");
        assertThat(tracker.alive()).isZero();
        assertThat(status.output()).contains("at work");
        assertThat(status.holdsKeptWork()).isTrue();
        scenario.repo.assertUntouched();
        for (String change :
                List.of("{\"cancel\":false}", "{\"branch\":\"other\"}", "{\"parameters\":{\"a\":\"b\"}}")) {
            assertThat(Cluster.sh("! kubectl patch agent " + run.name() + " --type merge --patch '{\"spec\":" + change
                            + "}' 2>&1"))
                    .contains("cancel");
        }
    }

    /** The courier's first GET comes before the push, and the POST after it. */
    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void cancelDeliversOnlyIfThePushHadBegun(String delayedMethod) {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        AtomicInteger pullsRequests = new AtomicInteger();
        try (Server api = new Server(Cluster.ADDRESS, 0, request -> {
            // The first such request comes from init.
            boolean fromCourier = request.uri().getPath().endsWith("/pulls") && pullsRequests.getAndIncrement() > 0;
            if (fromCourier && request.method().equals(delayedMethod) && reached.complete(true)) {
                released.join();
            }
            return GiteaRepo.forward(request);
        })) {
            Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(api.url() + "/api/v1");
            AgentRun run = scenario.start();
            await().atMost(AgentRun.LONG_TIMEOUT).until(reached::isDone);

            run.cancel();
            await().atMost(AgentRun.SHORT_TIMEOUT)
                    .until(() -> Cluster.sh("kubectl get events --field-selector reason=Killing,involvedObject.name="
                                    + run.status().podName() + " --output name")
                            .contains("event"));
            Cluster.sh("sleep 2");
            released.complete(true);
            AgentStatus status = run.awaitEnd();

            if (delayedMethod.equals("POST")) {
                assertThat(status.prUrl()).isNotNull();
            } else {
                AgentRun.assertFailed(status, "cancelled");
                assertThat(status.holdsKeptWork()).isTrue();
                scenario.repo.assertUntouched();
            }
        }
    }

    @Test
    void anEvictionIsReportedAndNoOtherPodEverRunsTheAgent() {
        Scenario scenario = Scenario.withScriptAgent(tracker.wrap("sleep 600"))
                .unrestricted()
                .patchPod("{ nodeName: "
                        + Cluster.CLIENT
                                .nodes()
                                .list()
                                .getItems()
                                .getFirst()
                                .getMetadata()
                                .getName() + " }");
        AgentRun run = scenario.start();
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> tracker.alive() == 1);
        Cluster.sh("kubectl patch job agent-job-" + run.name() + " --patch '{\"spec\":{\"backoffLimit\":5}}'");

        Cluster.CLIENT.pods().withName(run.status().podName()).evict();

        AgentRun.assertFailed(run.awaitEnd(AgentRun.SHORT_TIMEOUT), "EvictionByEvictionAPI");

        await().during(Duration.ofSeconds(15))
                .atMost(AgentRun.SHORT_TIMEOUT)
                .until(() -> tracker.started().size() == 1);
    }

    @Test
    void aRecipeThatIsEditedInMidRunChangesNothing() {
        Scenario scenario =
                Scenario.withScriptAgent(Scenario.COMMIT).patchPod("{ schedulingGates: [{ name: example.com/test }] }");
        AgentRun run = scenario.start();
        run.awaitReason("JobSuspended");

        Cluster.sh("""
                kubectl patch agentdefinition %1$s --type merge --patch '{"spec":{"tool_config":{"command":["false"]},"delivery":null}}'
                kubectl delete station %1$s
                kubectl patch pod %2$s --patch '{"spec":{"schedulingGates":[{"name":"example.com/test","$patch":"delete"}]}}'""".formatted(scenario.name, run.status().podName()));

        assertThat(run.awaitEnd().prUrl()).isNotNull();
    }

    @Test
    void aRunWaitsForAnExhaustedQuota() {
        Cluster.sh("""
                kubectl create priorityclass rationed --value 0
                kubectl create --filename - <<END
                ---
                { apiVersion: v1, kind: ResourceQuota, metadata: { name: rationed },
                  spec: { hard: { pods: 1 }, scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [rationed] }] } } }
                END
                kubectl wait resourcequota rationed --for 'jsonpath={.status.used.pods}=0'""");
        Scenario scenario = withoutDelivery(
                "[[ $AGENT_NAME == *second ]] || sleep 600", "template: { spec: { priorityClassName: rationed } }");
        AgentRun first = scenario.createAgent("first");
        first.awaitReason("AgentRunning");
        AgentRun second = scenario.createAgent("second");

        assertThat(second.awaitReason("QuotaExhausted").conditions().getFirst().getMessage())
                .contains("rationed");
        first.cancel();

        AgentRun.assertSucceeded(second.awaitEnd());
    }
}
