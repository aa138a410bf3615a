package dev.postern.operator.agent.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Json;
import dev.postern.crds.Agent;
import dev.postern.crds.Reason;
import dev.postern.forge.Forge;
import dev.postern.forge.http.TransientFailure;
import dev.postern.kit.Yaml;
import dev.postern.operator.agent.Agents;
import dev.postern.operator.agent.PullRequestRecovery;
import dev.postern.operator.agent.status.KeptWorkStore;
import dev.postern.operator.agent.status.StatusFactory;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pods that a real cluster seldom shows on demand. */
class DiagnosisTest implements Evidence {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Event.Delivery OPENED =
            Event.Delivery.opened("https://example.com/pull/1", new ChangeSummary("b", "c", 1, 2, 3));
    private static final String RUNNING = "{ running: {} }";

    private final Job job = new JobBuilder()
            .withNewMetadata()
            .withCreationTimestamp(START.toString())
            .endMetadata()
            .build();
    private final Map<String, String> logs = new HashMap<>();
    private final Agent agent = Agents.named("run", 0, "{}");
    private String warning = "violates PodSecurity";
    private String podStatus = "{}";
    private Instant now = START;

    @Override
    public Optional<String> log(Pod pod, String container) {
        return Optional.of(logs.getOrDefault(container, ""));
    }

    @Override
    public Optional<String> warning(HasMetadata about) {
        return Optional.of(warning);
    }

    private static String ended(int exitCode, String reason, String message) {
        return "{ terminated: { exitCode: %d, reason: %s, message: %s, finishedAt: '%s' } }"
                .formatted(exitCode, reason, Yaml.quote(message), START);
    }

    private static String ended(int exitCode) {
        return ended(exitCode, "Error", "");
    }

    private PodState pod(String courier, String agent) {
        JsonNode pod = Yaml.parse("""
                metadata: { creationTimestamp: '%s' }
                spec: { nodeName: n, initContainers: [{ name: init }], containers: [{ name: courier }, { name: agent }] }
                status:
                  initContainerStatuses: [{ name: init, state: %s }]
                  containerStatuses: [{ name: courier, state: %s }, { name: agent, image: app, state: %s }]
                """.formatted(START, ended(0), courier, agent));
        return new PodState(
                new KubernetesSerialization()
                        .convertValue(Yaml.patched(pod, Yaml.parse("status: " + podStatus)), Pod.class),
                false);
    }

    private RunState diagnose(String courier, String agent) {
        PodState pod = pod(courier, agent);
        return new EndDiagnosis(pod, this, now, 65_536)
                .verdict()
                .orElseGet(() -> new StartDiagnosis(this, now).of(this.agent, pod));
    }

    private RunState.Ended end(String courier, String agent) {
        return (RunState.Ended) diagnose(courier, agent);
    }

    @Test
    void theCouriersLogStandsInForATerminationMessageThatWasCut() {
        logs.put("agent", "the agent's words\n");
        logs.put(
                "courier",
                Json.write(new Event.Chunk("f", 0, "x", "kept")) + "\n"
                        + Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "from the log")));
        assertThat(end(ended(0, "Completed", Json.write(OPENED)), ended(0)).delivery())
                .isEqualTo(OPENED);

        RunState.Ended failed = end(ended(1, "Error", Json.write(OPENED).substring(9)), ended(0));
        assertThat(failed.message()).isEqualTo("pull request delivery failed: from the log");
        assertThat(failed.output())
                .contains("the agent's words", "from the log")
                .doesNotContain("kept");
    }

    @Test
    void aPodThatNeverGetsGoingEndsAfterAnHour() {
        podStatus = "{ startTime: '" + START + "' }";
        String pulling = "{ waiting: { reason: ErrImagePull, message: timeout } }";
        now = START.plus(StartDiagnosis.STARTING).minusSeconds(1);
        assertThat(((RunState.Waiting) diagnose(RUNNING, pulling)).recheck()).isEqualTo(Duration.ofSeconds(1));

        now = now.plusSeconds(1);
        assertThat(end(RUNNING, pulling).reason()).isEqualTo(Reason.POD_NOT_STARTED);
        assertThat(diagnose(RUNNING, RUNNING).reason()).isEqualTo(Reason.AGENT_RUNNING);
    }

    @Test
    void aPodOnALostNodeIsGivenUpAndItsForgeAsked() {
        podStatus =
                "{ conditions: [{ type: DisruptionTarget, status: 'True', reason: DeletionByTaintManager, message: no node }] }";
        Pod pod = pod(RUNNING, RUNNING).pod();
        pod.getMetadata().setDeletionTimestamp(START.toString());
        assertThat(Stream.of(10, 11).map(seconds -> new PodState(pod, false).isAbandoned(START.plusSeconds(seconds))))
                .containsExactly(false, true);

        RunState.Ended ended = (RunState.Ended) new EndDiagnosis(new PodState(pod, true), this, now, 1)
                .verdict()
                .orElseThrow();
        assertThat(ended.message()).endsWith("DeletionByTaintManager: no node");
        assertThat(ended.wordIsLost()).isTrue();
    }

    @Test
    void theForgeIsAskedUntilAPushInFlightHasLandedAndForLongerWhileItIsDown() {
        RunState.Ended lost = RunState.Ended.failed(Reason.POD_DELETED, "gone");
        PullRequestRecovery.Lookup down = _ -> {
            throw new TransientFailure("HTTP 502", Duration.ZERO);
        };
        Agent asking = waiting(Reason.ASKING_FORGE);

        assertThat(new PullRequestRecovery(_ -> Optional.of(new Forge.RunPullRequest("url", true)), START)
                        .recover(agent, lost, true)
                        .reason())
                .isEqualTo(Reason.PULL_REQUEST_OPENED);
        assertThat(new PullRequestRecovery(_ -> Optional.empty(), START).recover(agent, lost, false))
                .isEqualTo(lost);
        assertThat(new PullRequestRecovery(_ -> Optional.empty(), START.plusSeconds(9)).recover(asking, lost, true))
                .isInstanceOf(RunState.Waiting.class);
        assertThat(new PullRequestRecovery(_ -> Optional.empty(), START.plusSeconds(10)).recover(asking, lost, true))
                .isEqualTo(lost);
        assertThat(new PullRequestRecovery(down, START.plusSeconds(599)).recover(asking, lost, false))
                .isInstanceOf(RunState.Waiting.class);
        assertThat(new PullRequestRecovery(down, START.plusSeconds(600)).recover(asking, lost, false))
                .isEqualTo(RunState.Ended.failed(
                        Reason.POD_DELETED, "gone; the forge could not be asked for its pull request: HTTP 502"));
    }

    @ParameterizedTest
    @CsvSource({"2Gi, 4Gi, true", "2Gi, 0, true", "2Gi, 1500Mi, false"})
    void aQuotaIsWaitedForUnlessThePodCouldNeverFit(String requested, String limit, boolean waits) {
        warning =
                "pods \"x-abcde\" is forbidden: exceeded quota: q, requested: limits.memory=%s,pods=1, used: limits.memory=3Gi,pods=1, limited: limits.memory=%s,pods=5"
                        .formatted(requested, limit);

        RunState state = new StartDiagnosis(this, START.plus(Duration.ofDays(1)))
                .withoutPod(waiting(Reason.POD_NOT_CREATED), job);

        assertThat(state instanceof RunState.Waiting).isEqualTo(waits);
        assertThat(state.message()).contains("exceeded quota: q").doesNotContain("abcde", "3Gi");
    }

    @Test
    void aServerThatCannotBeReachedNamesTheChartsValue() {
        RunState state =
                RunState.Ended.failed(Reason.INIT_FAILED, "GET http://10.0.0.5/x failed: HTTP connect timed out");

        assertThat(new StatusFactory(Clock.systemUTC())
                        .next(agent, null, null, state)
                        .failureReason())
                .endsWith("networkPolicy.allow");
    }

    private static Agent waiting(Reason reason) {
        Agent agent = Agents.named("run", 0, "{}");
        agent.setStatus(new StatusFactory(Clock.fixed(START, ZoneOffset.UTC))
                .next(agent, null, null, new RunState.Waiting(reason, "", null)));
        return agent;
    }

    @Test
    void successNeedsTheCouriersWordAndNeverTakesTheAgents() {
        logs.put("agent", Json.write(OPENED));

        RunState.Ended verdict = end(ended(0), ended(0, "Completed", Json.write(OPENED)));

        assertThat(verdict.exitCode()).isEqualTo(1);
        assertThat(verdict.delivery().url()).isNull();
    }

    @Test
    void anOpenedPullRequestIsReportedEvenIfThePodIsThenEvicted() {
        logs.put("courier", Json.write(OPENED));
        podStatus = "{ phase: Failed, reason: Evicted }";

        assertThat(end(ended(0), ended(137)).exitCode()).isZero();
    }

    @Test
    void evictionAndMemoryAreNamed() {
        logs.put("courier", Json.write(Event.Delivery.skipped("gone")));
        assertThat(end(ended(0), ended(137, "OOMKilled", "")).message())
                .isEqualTo("the container agent ran out of memory (OOMKilled)");

        logs.clear();
        assertThat(end(ended(137, "OOMKilled", ""), RUNNING).message())
                .contains("the container courier ran out of memory");

        podStatus = "{ phase: Failed, reason: Evicted, message: The node was low on disk }";
        assertThat(end(ended(137), ended(137)).message())
                .isEqualTo("the pod was stopped: Evicted: The node was low on disk");
    }

    @Test
    void aFailedAgentWaitsForItsCourierOnlyIfTheyEverConnected() {
        logs.put("agent", "GLIBC_2.17 not found\n");
        assertThat(end(RUNNING, ended(1)).message())
                .isEqualTo("the container agent ended with exit code 1: GLIBC_2.17 not found");

        logs.put("courier", Json.write(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null)));
        assertThat(diagnose(RUNNING, ended(1))).isInstanceOf(RunState.Waiting.class);
    }

    @Test
    void aSupervisorThatHangsDoesNotHoldUpTheCouriersVerdict() {
        logs.put("courier", Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "silent")));
        assertThat(diagnose(ended(1), RUNNING)).isInstanceOf(RunState.Waiting.class);

        now = START.plusSeconds(10);
        assertThat(end(ended(1), RUNNING).message()).endsWith("silent");
        assertThat(pod(ended(1), RUNNING).lingers()).isTrue();
        assertThat(pod(ended(1), ended(0)).lingers()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "not found, 14, false",
        "not found, 15, true",
        "429 Too Many Requests, 600, false",
        "pull QPS exceeded, 600, false"
    })
    void aPullGetsASecondAttemptAndABusyRegistryMore(String cause, int seconds, boolean ends) {
        now = START.plusSeconds(seconds);

        RunState state = diagnose(RUNNING, "{ waiting: { reason: ErrImagePull, message: " + cause + " } }");

        assertThat(state.message()).contains("the image app", cause);
        assertThat(state instanceof RunState.Ended).isEqualTo(ends);
    }

    @Test
    void keptWorkIsReportedOnlyOnceItIsStored() {

        Event.Delivery delivery =
                Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "refused").withKept(KeptWork.of("start", "tip"));
        RunState.Ended ended =
                RunState.Ended.failed(Reason.DELIVERY_FAILED, "refused").with(delivery);
        PodState pod = pod(ended(1), ended(0));
        List<Secret> created = new ArrayList<>();

        assertThat(new KeptWorkStore(created::add, START)
                        .store(ended, agent, pod, this)
                        .reason())
                .isEqualTo(Reason.KEEPING_WORK);
        RunState.Ended lost =
                (RunState.Ended) new KeptWorkStore(created::add, START.plusSeconds(120)).store(ended, agent, pod, this);
        assertThat(lost.delivery().kept())
                .isEqualTo(KeptWork.lost("the courier's log, which carries it, is missing or incomplete"));

        logs.put(
                "courier",
                Json.write(KeptFile.BUNDLE.toChunks("abc".getBytes(UTF_8)).getFirst()) + "\n" + Json.write(delivery));
        assertThat(new KeptWorkStore(created::add, START).store(ended, agent, pod, this))
                .isEqualTo(ended);
        assertThat(created).map(Secret::getData).containsExactly(Map.of("work.bundle", "YWJj", "summary", ""));
    }

    @Test
    void aCourierThatNeverReportedStillLeavesTheLastCopyThatItAnnounced() {
        KeptWork checkpoint = KeptWork.of("start", "tip");
        logs.put(
                "courier",
                Stream.of(
                                KeptFile.BUNDLE.toChunks("abc".getBytes(UTF_8)).getFirst(),
                                new Event.Kept(checkpoint),
                                KeptFile.BUNDLE
                                        .toChunks("later".getBytes(UTF_8))
                                        .getFirst())
                        .map(Json::write)
                        .collect(joining("\n")));
        RunState.Ended lost =
                RunState.Ended.failed(Reason.POD_DISRUPTED, "evicted").with(Event.Delivery.lost("evicted"));
        List<Secret> created = new ArrayList<>();

        RunState stored = new KeptWorkStore(created::add, START).store(lost, agent, pod(ended(137), ended(137)), this);

        assertThat(stored).isEqualTo(lost.with(lost.delivery().withKept(checkpoint)));
        assertThat(created).map(Secret::getData).containsExactly(Map.of("work.bundle", "YWJj", "summary", ""));
    }

    @Test
    void anEarlierCopyIsStoredOnlyAtLastAndUnderItsOwnCommit() {
        logs.put(
                "courier",
                Json.write(KeptFile.BUNDLE.toChunks(new byte[3]).getFirst()) + "\n"
                        + Json.write(new Event.Kept(KeptWork.of("start", "earlier"))));
        RunState.Ended ended = RunState.Ended.failed(Reason.AGENT_FAILED, "x")
                .with(Event.Delivery.skipped("x").withKept(KeptWork.of("start", "tip")));
        PodState pod = pod(ended(1), ended(0));
        List<Secret> created = new ArrayList<>();

        assertThat(new KeptWorkStore(created::add, START)
                        .store(ended, agent, pod, this)
                        .reason())
                .isEqualTo(Reason.KEEPING_WORK);
        RunState.Ended stored =
                (RunState.Ended) new KeptWorkStore(created::add, START.plusSeconds(120)).store(ended, agent, pod, this);

        assertThat(stored.delivery().kept().commit()).isEqualTo("earlier");
        assertThat(created).hasSize(1);
    }

    @Test
    void aPodThatIsNeverCreatedEndsWithTheJobsWarning() {
        assertThat(new StartDiagnosis(this, START.plusSeconds(10)).withoutPod(agent, job))
                .isEqualTo(
                        new RunState.Waiting(Reason.POD_NOT_CREATED, "violates PodSecurity", Duration.ofSeconds(10)));
        assertThat(new StartDiagnosis(this, START.plus(StartDiagnosis.PATIENCE))
                        .withoutPod(waiting(Reason.POD_NOT_CREATED), job))
                .isInstanceOf(RunState.Ended.class);
    }
}
