package dev.postern.operator.agent.diagnosis;

import static dev.postern.operator.agent.diagnosis.FakeRun.RUNNING;
import static dev.postern.operator.agent.diagnosis.FakeRun.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import dev.postern.operator.agent.Agents;
import java.time.Duration;
import java.time.Instant;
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
                .withoutPod(Agents.waitingFor(run.agent, Reason.QUOTA_MISMATCH), run.job);

        assertThat(state instanceof RunState.Waiting).isEqualTo(waits);
        assertThat(state.reason()).isEqualTo(waits ? Reason.QUOTA_EXHAUSTED : Reason.QUOTA_MISMATCH);
        assertThat(state.message()).contains("exceeded quota: q").doesNotContain("abcde", "3Gi");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ErrImagePull               | not found                                            | 15
            ErrImagePull               | failed to authorize: 403 Forbidden                   | 40
            ErrImagePull               | failed to authorize: 504 Gateway Timeout             |
            ErrImagePull               | pull QPS exceeded                                    |
            ErrImagePull               | failed to pull "app/not found": something new        |
            ImagePullBackOff           | Back-off pulling image "app"                         |
            InvalidImageName           | a timeout in the name                                | 15
            CreateContainerConfigError | secret "s" not found                                 | 15
            CreateContainerConfigError | failed to sync secret cache: timed out waiting       |
            CreateContainerError       | context deadline exceeded                            |
            """)
    void onlyAStartErrorThatIsKnownToBeFinalEndsTheRunEarly(String reason, String cause, Integer seconds) {
        run.warning = "Back-off pulling image \"app\"";
        PodState pod =
                run.pod(RUNNING, "{ waiting: { reason: %s, message: %s } }".formatted(reason, Yaml.quote(cause)));
        Agent waiting = Agents.waitingFor(run.agent, Reason.CONTAINER_CANNOT_START);
        Instant limit = START.plusSeconds(seconds == null ? 3000 : seconds);

        assertThat(new StartDiagnosis(run, limit.minusSeconds(1)).withPod(waiting, pod))
                .isInstanceOf(RunState.Waiting.class);
        RunState state = new StartDiagnosis(run, limit).withPod(waiting, pod);

        assertThat(state.message()).contains(cause);
        assertThat(state instanceof RunState.Ended).isEqualTo(seconds != null);
    }

    @Test
    void theTimeCountsFromTheErrorAndAnEventExplainsABareBackOff() {
        run.warning = "Failed to pull image \"app\": not found";
        run.now = START.plusSeconds(600);

        RunState state = run.diagnose(
                RUNNING, "{ waiting: { reason: ImagePullBackOff, message: 'Back-off pulling image \"app\"' } }");

        assertThat(state.message()).endsWith("not found");
        assertThat(((RunState.Waiting) state).recheck()).isEqualTo(Duration.ofSeconds(15));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            failed quota: q: must specify limits.cpu for: agent,init                                   | run.resources
            unable to validate against any security context constraint: [runAsUser: Invalid value: 1] | run.platformChoosesUser
            """)
    void aRefusalThatASettingCuresNamesIt(String refusal, String setting) {
        run.warning = "pods \"x-abcde\" is forbidden: " + refusal;

        assertThat(new StartDiagnosis(run, START).withoutPod(run.agent, run.job).message())
                .contains(refusal, setting)
                .doesNotContain("abcde");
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
