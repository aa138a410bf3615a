package dev.postern.operator.agent.status;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.event.Event;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** The Prometheus metrics of runs. No label names a run, so the number of series does not grow with them. */
public record RunMetrics(MeterRegistry meters) {
    private static final String NAMESPACE = "run_namespace";

    void started(Agent agent, AgentStatus status) {
        timer("postern.run.queue", "From an Agent's creation to its Job's", agent)
                .record(Duration.between(Timestamps.created(agent), Instant.parse(requireNonNull(status.startedAt()))));
    }

    void ended(Agent agent, AgentStatus status, RunState.Ended result) {
        count(
                "postern.runs",
                "Runs that have ended",
                agent,
                1,
                "outcome",
                lowerCase(status.phase()),
                "reason",
                result.reason().value());
        if (status.startedAt() != null) {
            timer("postern.run.duration", "From a run's Job to its end", agent)
                    .record(Duration.between(
                            Instant.parse(status.startedAt()), Instant.parse(requireNonNull(status.completedAt()))));
        }
        Event.Delivery delivery = result.delivery();
        if (delivery != null && delivery.cause() != null) {
            count(
                    "postern.delivery.failures",
                    "Deliveries that failed",
                    agent,
                    1,
                    "cause",
                    lowerCase(delivery.cause()));
        }
        Event.Usage usage = result.gateway().usage();
        if (usage != null) {
            Map.of(
                            "input",
                            usage.inputTokens(),
                            "output",
                            usage.outputTokens(),
                            "cached",
                            usage.cachedTokens(),
                            "estimated",
                            usage.estimatedTokens())
                    .forEach((type, tokens) ->
                            count("postern.tokens", "Model tokens used", agent, tokens.doubleValue(), "type", type));
            count("postern.cost.usd", "The cost of model calls in US dollars", agent, usage.cost());
        }
    }

    private void count(String name, String description, Agent agent, double amount, String... tags) {
        Counter.builder(name)
                .description(description)
                .tags(tags)
                .tag(NAMESPACE, agent.getMetadata().getNamespace())
                .register(meters)
                .increment(amount);
    }

    private Timer timer(String name, String description, Agent agent) {
        return Timer.builder(name)
                .description(description)
                .tag(NAMESPACE, agent.getMetadata().getNamespace())
                .serviceLevelObjectives(LongStream.of(1, 10, 30, 60, 120, 300, 600, 1200, 1800, 3600, 10_800)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(meters);
    }

    private static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
