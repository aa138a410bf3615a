package dev.postern.operator.agent.diagnosis;

import static dev.postern.operator.agent.diagnosis.FakeRun.RUNNING;
import static dev.postern.operator.agent.diagnosis.FakeRun.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.operator.agent.Agents;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartDiagnosisTest {
    private final FakeRun run = new FakeRun();

    @Test
    void aPodThatNeverStartsFailsAfterAnHour() {
        run.podStatus = "{ startTime: '" + START + "' }";
        String pulling = "{ waiting: { reason: ErrImagePull, message: timeout } }";
        run.now = START.plus(StartDiagnosis.START_TIMEOUT).minusSeconds(1);
        assertThat(((RunState.Waiting) run.diagnose(RUNNING, pulling)).recheck())
                .isEqualTo(Duration.ofSeconds(1));

        run.now = run.now.plusSeconds(1);
        assertThat(run.result(RUNNING, pulling).reason()).isEqualTo(Reason.POD_NOT_STARTED);
        assertThat(run.diagnose(RUNNING, RUNNING).reason()).isEqualTo(Reason.AGENT_RUNNING);
    }

    @ParameterizedTest
    @CsvSource({"2Gi, 4Gi, true", "2Gi, 0, true", "2Gi, 1500Mi, false"})
    void aQuotaIsWaitedForUnlessThePodCouldNeverFit(String requested, String limit, boolean waits) {
        run.warning =
                "pods \"x-abcde\" is forbidden: exceeded quota: q, requested: limits.memory=%s,pods=1, used: limits.memory=3Gi,pods=1, limited: limits.memory=%s,pods=5"
                        .formatted(requested, limit);

        RunState state = new StartDiagnosis(run, START.plus(Duration.ofDays(1)))
                .withoutPod(Agents.waitingFor(run.agent, Reason.POD_NOT_CREATED), run.job);

        assertThat(state instanceof RunState.Waiting).isEqualTo(waits);
        assertThat(state.message()).contains("exceeded quota: q").doesNotContain("abcde", "3Gi");
    }

    @ParameterizedTest
    @CsvSource({
        "not found, 14, false",
        "not found, 15, true",
        "429 Too Many Requests, 600, false",
        "pull QPS exceeded, 600, false"
    })
    void aFailedPullGetsASecondAttemptAndMoreIfTheRegistryIsBusy(String cause, int seconds, boolean ends) {
        run.now = START.plusSeconds(seconds);

        RunState state = run.diagnose(RUNNING, "{ waiting: { reason: ErrImagePull, message: " + cause + " } }");

        assertThat(state.message()).contains("the image app", cause);
        assertThat(state instanceof RunState.Ended).isEqualTo(ends);
    }

    @Test
    void aPodThatIsNeverCreatedEndsWithTheJobsWarning() {
        assertThat(new StartDiagnosis(run, START.plusSeconds(10)).withoutPod(run.agent, run.job))
                .isEqualTo(new RunState.Waiting(
                        Reason.POD_NOT_CREATED, "violates PodSecurity", StartDiagnosis.PENDING_TIMEOUT));
        assertThat(new StartDiagnosis(run, START.plus(StartDiagnosis.PENDING_TIMEOUT))
                        .withoutPod(Agents.waitingFor(run.agent, Reason.POD_NOT_CREATED), run.job))
                .isInstanceOf(RunState.Ended.class);
    }
}
