package dev.postern.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaunchBacklogTest {
    private Instant now = Instant.EPOCH;
    private final LaunchBacklog backlog = new LaunchBacklog(() -> now);

    private static Agent newAgent(int number) {
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder().withUid("uid-" + number).build());
        return agent;
    }

    private void create(int count) {
        IntStream.range(0, count).forEach(number -> backlog.agentChanged(newAgent(number), true));
    }

    @Test
    void isLongOnlyWhileManyAgentsHaveNoStatus() {
        create(19);
        assertThat(backlog.isLong()).isFalse();

        create(20);
        assertThat(backlog.isLong()).isTrue();

        backlog.agentChanged(newAgent(0), false);
        assertThat(backlog.isLong()).isFalse();
    }

    @Test
    void agentsThatNeverGetAStatusDelayOtherWorkOnlyOnce() {
        create(100);

        now = now.plusSeconds(30);
        create(101);

        assertThat(backlog.isLong()).isFalse();
    }
}
