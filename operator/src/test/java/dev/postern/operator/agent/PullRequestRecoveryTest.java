package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Reason;
import dev.postern.forge.Forge;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.StatusFactory;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.event.Event;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PullRequestRecoveryTest {
    private static final RunState.Ended KILLED =
            RunState.Ended.failed(Reason.DELIVERY_FAILED, "killed").with(Event.Delivery.lost("killed"));

    private static RunState recover(RunState.Ended ended, Forge.RunPullRequest runPullRequest, int secondsAsking) {
        Instant start = Instant.parse("2026-01-01T00:00:00Z");
        Agent agent = RunRequest.sample(AgentSpec.of("fixer"));
        agent.setStatus(new StatusFactory(Clock.fixed(start, ZoneOffset.UTC))
                .next(agent, null, null, new RunState.Waiting(Reason.ASKING_FORGE, "asking", null)));
        return new PullRequestRecovery(_ -> Optional.ofNullable(runPullRequest), start.plusSeconds(secondsAsking))
                .recover(agent, ended, false);
    }

    @Test
    void anAnnouncedPushGetsAMomentToShowAndIsNoDeliveryOtherwise() {
        Forge.RunPullRequest announced = new Forge.RunPullRequest("url", false);

        assertThat(recover(KILLED, announced, 9)).isInstanceOf(RunState.Waiting.class);
        assertThat(recover(KILLED, announced, 10)).isEqualTo(KILLED);
    }

    @Test
    void aRequestThatAStopCutShortGetsAMomentToLand() {
        RunState.Ended stopped = KILLED.with(Event.Delivery.stoppedDuringPush());

        assertThat(recover(stopped, null, 9)).isInstanceOf(RunState.Waiting.class);
        assertThat(recover(stopped, null, 10)).isEqualTo(stopped);
        assertThat(recover(KILLED, null, 0)).isEqualTo(KILLED);
    }
}
