package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.forge.Forge;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.CheckResult;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PullRequestRecoveryTest {
    private static final RunState.Ended KILLED =
            RunState.Ended.failed(Reason.DELIVERY_FAILED, "killed").withDelivery(Event.Delivery.lost("killed"));
    private static final PullRequestRecovery.Lookup NONE = _ -> Optional.empty();

    private final Agent agent = Agents.waitingFor(Agents.named("run", 0, "{}"), Reason.ASKING_FORGE);

    private static PullRequestRecovery after(int seconds, PullRequestRecovery.Lookup lookup) {
        return new PullRequestRecovery(lookup, Agents.START.plusSeconds(seconds));
    }

    private static PullRequestRecovery.Lookup found(boolean delivered) {
        return _ -> Optional.of(new Forge.RunPullRequest("url", delivered));
    }

    @Test
    void aDeliveredPullRequestMakesTheRunSucceed() {
        assertThat(after(0, found(true)).recover(agent, KILLED, true).reason()).isEqualTo(Reason.PULL_REQUEST_OPENED);
    }

    @Test
    void withoutAPullRequestTheRunFailsAtOnceUnlessAPushMayBeInFlight() {
        assertThat(after(0, NONE).recover(agent, KILLED, false)).isEqualTo(KILLED);
        assertThat(after(9, NONE).recover(agent, KILLED, true)).isInstanceOf(RunState.Waiting.class);
        assertThat(after(10, NONE).recover(agent, KILLED, true)).isEqualTo(KILLED);
    }

    @Test
    void anAnnouncedPushHasTenSecondsToAppear() {
        assertThat(after(9, found(false)).recover(agent, KILLED, false)).isInstanceOf(RunState.Waiting.class);
        assertThat(after(10, found(false)).recover(agent, KILLED, false)).isEqualTo(KILLED);
    }

    @Test
    void aPushThatWasStoppedHasTenSecondsToAppear() {
        RunState.Ended stopped = KILLED.withDelivery(Event.Delivery.stoppedDuringPush());

        assertThat(after(9, NONE).recover(agent, stopped, false)).isInstanceOf(RunState.Waiting.class);
        assertThat(after(10, NONE).recover(agent, stopped, false)).isEqualTo(stopped);
    }

    @Test
    void aForgeThatIsDownIsAskedForTenMinutes() {
        PullRequestRecovery.Lookup down = _ -> {
            throw new TransientFailure("HTTP 502", Duration.ZERO);
        };

        assertThat(after(599, down).recover(agent, KILLED, false)).isInstanceOf(RunState.Waiting.class);
        assertThat(after(600, down).recover(agent, KILLED, false))
                .isEqualTo(KILLED.withMessage(
                        "killed; could not check on the forge whether the run opened a pull request: HTTP 502"));
    }

    @Test
    void aRecoveredRunKeepsItsChecksAndTheAgentsReport() {
        List<CheckResult> checks = List.of(new CheckResult("test", false, 3));
        Event.Report report = new Event.Report("the summary", AgentReply.NONE);
        RunState.Ended stopped = KILLED.withReport(report)
                .withDelivery(
                        Event.Delivery.stoppedDuringPush().withRounds(2, checks).withUncommittedFiles(1));

        RunState.Ended recovered = (RunState.Ended) after(0, found(true)).recover(agent, stopped, false);

        assertThat(recovered.report()).isEqualTo(report);
        assertThat(recovered.delivery())
                .isEqualTo(Event.Delivery.recovered("url").withRounds(2, checks).withUncommittedFiles(1));
    }
}
