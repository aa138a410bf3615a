package dev.postern.operator.agent.status;

import static dev.postern.operator.agent.diagnosis.FakeRun.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.Agents;
import dev.postern.operator.agent.diagnosis.FakeRun;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.planner.metadata.Timestamps;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class StatusFactoryTest {
    private final FakeRun run = new FakeRun();

    @Test
    void aServerThatCannotBeReachedNamesTheChartsValue() {
        RunState state =
                RunState.Ended.failed(Reason.INIT_FAILED, "GET http://10.0.0.5/x failed: HTTP connect timed out");

        assertThat(new StatusFactory(Clock.systemUTC())
                        .next(run.agent, null, null, state)
                        .failureReason())
                .endsWith("networkPolicy.allow");
    }

    @Test
    void theTimeOfAWaitCountsFromItsReasonsFirstAppearance() {
        Agent agent = Agents.waitingFor(run.agent, Reason.QUEUED);
        StatusFactory later = new StatusFactory(Clock.fixed(START.plusSeconds(60), ZoneOffset.UTC));

        agent.setStatus(later.next(agent, null, null, new RunState.Waiting(Reason.QUEUED, "reworded", null)));
        assertThat(Timestamps.waitingSince(agent, Reason.QUEUED, Instant.MAX)).isEqualTo(START);
        agent.setStatus(later.next(agent, null, null, new RunState.Waiting(Reason.STATION_NOT_FOUND, "gone", null)));
        assertThat(Timestamps.waitingSince(agent, Reason.STATION_NOT_FOUND, Instant.MAX))
                .isEqualTo(START.plusSeconds(60));
    }
}
