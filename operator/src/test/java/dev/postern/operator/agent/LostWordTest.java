package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.forge.Forge;
import dev.postern.operator.render.Run;
import dev.postern.protocol.Event;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LostWordTest {
    private static final Verdict.Ended KILLED =
            Verdict.Ended.failed("DeliveryFailed", "killed").with(Event.Delivery.lost("killed"));

    private static Verdict recover(Verdict.Ended ended, Forge.Trace trace, int secondsAsking) {
        Instant start = Instant.parse("2026-01-01T00:00:00Z");
        Agent agent = Run.sample(AgentSpec.of("fixer"));
        agent.setStatus(new Statuses(Clock.fixed(start, ZoneOffset.UTC))
                .next(agent, null, null, new Verdict.Waiting("AskingForge", "asking", null)));
        return new LostWord(_ -> Optional.ofNullable(trace), start.plusSeconds(secondsAsking))
                .recover(agent, ended, false);
    }

    @Test
    void anAnnouncedPushGetsAMomentToShowAndIsNoDeliveryOtherwise() {
        Forge.Trace announced = new Forge.Trace("url", false);

        assertThat(recover(KILLED, announced, 9)).isInstanceOf(Verdict.Waiting.class);
        assertThat(recover(KILLED, announced, 10)).isEqualTo(KILLED);
    }

    @Test
    void aRequestThatAStopCutShortGetsAMomentToLand() {
        Verdict.Ended stopped =
                KILLED.with(Event.Delivery.failed(Event.Delivery.Cause.LOST, Event.Delivery.STOPPED_DURING_PUSH));

        assertThat(recover(stopped, null, 9)).isInstanceOf(Verdict.Waiting.class);
        assertThat(recover(stopped, null, 10)).isEqualTo(stopped);
        assertThat(recover(KILLED, null, 0)).isEqualTo(KILLED);
    }
}
