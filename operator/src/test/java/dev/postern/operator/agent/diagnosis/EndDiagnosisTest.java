package dev.postern.operator.agent.diagnosis;

import static dev.postern.operator.agent.diagnosis.FakeRun.RUNNING;
import static dev.postern.operator.agent.diagnosis.FakeRun.START;
import static dev.postern.operator.agent.diagnosis.FakeRun.exited;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The endings that a real cluster seldom shows on demand. */
class EndDiagnosisTest {
    private static final Event.Delivery OPENED =
            Event.Delivery.opened("https://example.com/pull/1", new ChangeSummary("b", "c", 1, 2, 3));

    private final FakeRun run = new FakeRun();

    @Test
    void theCouriersLogIsUsedIfItsTerminationMessageWasTruncated() {
        run.logs.put("agent", "the agent's words\n");
        run.logs.put(
                "courier",
                Json.write(new Event.Chunk("f", 0, "x", "kept")) + "\n"
                        + Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "from the log")));
        assertThat(run.result(exited(0, "Completed", Json.write(OPENED)), exited(0))
                        .delivery())
                .isEqualTo(OPENED);

        RunState.Ended failed = run.result(exited(1, "Error", Json.write(OPENED).substring(9)), exited(0));
        assertThat(failed.message()).isEqualTo("pull request delivery failed: from the log");
        assertThat(failed.output())
                .contains("the agent's words", "from the log")
                .doesNotContain("kept");
    }

    @Test
    void aPodOnALostNodeEndsWithItsDeliveryUnknown() {
        run.podStatus =
                "{ conditions: [{ type: DisruptionTarget, status: 'True', reason: DeletionByTaintManager, message: no node }] }";
        Pod pod = run.pod(RUNNING, RUNNING).pod();
        pod.getMetadata().setDeletionTimestamp(START.toString());
        assertThat(Stream.of(10, 11).map(seconds -> new PodState(pod, false).isAbandoned(START.plusSeconds(seconds))))
                .containsExactly(false, true);

        RunState.Ended ended = (RunState.Ended) new EndDiagnosis(new PodState(pod, true), run, run.now, 1)
                .diagnose()
                .orElseThrow();
        assertThat(ended.message()).endsWith("DeletionByTaintManager: no node");
        assertThat(ended.isDeliveryUnknown()).isTrue();
    }

    @Test
    void onlyTheCourierCanReportSuccess() {
        run.logs.put("agent", Json.write(OPENED));

        RunState.Ended result = run.result(exited(0), exited(0, "Completed", Json.write(OPENED)));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.delivery().url()).isNull();
    }

    @Test
    void anOpenedPullRequestIsReportedEvenIfThePodIsThenEvicted() {
        run.logs.put("courier", Json.write(OPENED));
        run.podStatus = "{ phase: Failed, reason: Evicted }";

        assertThat(run.result(exited(0), exited(137)).exitCode()).isZero();
    }

    @Test
    void evictionAndMemoryAreNamed() {
        run.logs.put("courier", Json.write(Event.Delivery.skipped("gone")));
        assertThat(run.result(exited(0), exited(137, "OOMKilled", "")).message())
                .isEqualTo(
                        "the container agent ran out of memory (OOMKilled); raise limits.memory in the Station's container agent, or in the chart's run.resources.agent if the Station sets none");

        run.logs.clear();
        assertThat(run.result(exited(137, "OOMKilled", ""), RUNNING).message())
                .contains("the container courier ran out of memory", "the chart's run.resources.courier");

        run.podStatus = "{ phase: Failed, reason: Evicted, message: The node was low on disk }";
        assertThat(run.result(exited(137), exited(137)).message())
                .isEqualTo("the pod was stopped: Evicted: The node was low on disk");
    }

    @Test
    void aFailedAgentWaitsForItsCourierOnlyIfTheyEverConnected() {
        run.logs.put("agent", "GLIBC_2.17 not found\n");
        assertThat(run.result(RUNNING, exited(1)).message())
                .isEqualTo("the container agent ended with exit code 1: GLIBC_2.17 not found");

        run.logs.put(
                "courier", Json.write(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null)));
        assertThat(run.diagnose(RUNNING, exited(1))).isInstanceOf(RunState.Waiting.class);
    }

    @Test
    void aSupervisorThatHangsDoesNotHoldUpTheCouriersReport() {
        run.logs.put("courier", Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "silent")));
        assertThat(run.diagnose(exited(1), RUNNING)).isInstanceOf(RunState.Waiting.class);

        run.now = START.plusSeconds(10);
        assertThat(run.result(exited(1), RUNNING).message()).endsWith("silent");
        assertThat(run.pod(exited(1), RUNNING).occupiesNode()).isTrue();
        assertThat(run.pod(exited(1), exited(0)).occupiesNode()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Usage of EmptyDir volume "workspace" exceeds the limit "1Gi".                | limits.ephemeral-storage in the Station's container agent, or in the chart's run.resources.agent
            Pod ephemeral local storage usage exceeds the total limit of containers 3Gi. | limits.ephemeral-storage
            Usage of EmptyDir volume "cache" exceeds the limit "1Gi".                    | the sizeLimit of that volume
            The node was low on resource: ephemeral-storage.                             | requests.ephemeral-storage
            """)
    void aFullDiskNamesTheSetting(String message, String setting) {
        run.podStatus = "{ phase: Failed, reason: Evicted, message: %s }".formatted(Yaml.quote(message + " "));

        assertThat(run.result(exited(137), exited(137)).message())
                .contains(message.replaceFirst("\\.$", "; "), setting);
    }
}
