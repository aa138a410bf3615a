package dev.postern.operator.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.Station;
import dev.postern.operator.agent.Agents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SharedRequestsTest {
    private Instant now = Agents.START;
    private final SharedRequests requests = new SharedRequests(() -> now);
    private final AtomicInteger sent = new AtomicInteger();

    private Agent arrive(String name) {
        Agent agent = Agents.named(name, 0, "{}");
        requests.agentChanged(agent, true);
        return agent;
    }

    private int read(Agent agent) {
        return requests.beginAttempt(agent).share(Station.class, "s", sent::incrementAndGet);
    }

    @Test
    void aResultServesOnlyTheAgentsThatArrivedBeforeItsRequestWasSent() {
        Agent first = arrive("first");
        Agent second = arrive("second");
        List<Agent> duringRequest = new ArrayList<>();

        requests.beginAttempt(first).share(Station.class, "s", () -> {
            duringRequest.add(arrive("third"));
            return sent.incrementAndGet();
        });

        assertThat(read(second)).isEqualTo(1);
        assertThat(read(duringRequest.getFirst())).isEqualTo(2);
    }

    @Test
    void aLaterAttemptSendsANewRequest() {
        Agent agent = arrive("run");

        assertThat(List.of(read(agent), read(agent))).containsExactly(1, 2);
    }

    @Test
    void aFailureIsNotShared() {
        Agent first = arrive("first");
        Agent second = arrive("second");

        assertThatThrownBy(() -> requests.beginAttempt(first).share(Station.class, "s", () -> {
                    throw new IllegalStateException("down");
                }))
                .hasMessage("down");

        assertThat(read(second)).isEqualTo(1);
    }

    @Test
    void anEditReachesTheRestOfALongBurst() {
        List<Agent> burst = List.of(arrive("first"), arrive("second"), arrive("third"));
        assertThat(List.of(read(burst.get(0)), read(burst.get(1)))).containsExactly(1, 1);

        now = now.plusSeconds(2);

        assertThat(read(burst.get(2))).isEqualTo(2);
    }
}
