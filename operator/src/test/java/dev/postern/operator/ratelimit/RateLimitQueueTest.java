package dev.postern.operator.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.RateLimitShare;
import dev.postern.operator.agent.Agents;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RateLimitQueueTest {
    private Instant now = Agents.START;
    private final RateLimitQueue queue = new RateLimitQueue(new OperatorConfig.RateLimits(9, 9, 9), () -> now);

    private Agent startWith(String credential) {
        Agent agent = Agents.named(credential, 0, "{}");
        assertThat(queue.reserve(agent, new RateLimitShare(credential, 1), () -> {}))
                .isEmpty();
        return agent;
    }

    @Test
    void aCredentialIsForgottenOnceNoneOfItsRunsCounts() {
        startWith("running");
        queue.agentChanged(startWith("ended-long-ago"), false);
        now = now.plus(Duration.ofHours(2));
        queue.agentChanged(startWith("just-ended"), false);

        startWith("new");

        assertThat(queue.knownCredentials()).containsExactlyInAnyOrder("running", "just-ended", "new");
    }
}
