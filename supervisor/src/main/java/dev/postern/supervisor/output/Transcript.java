package dev.postern.supervisor.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.ActivityParser;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.sinks.EventPublisher;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Passes the agent's output to the log and the sinks: masked, as the recipe's {@code output} says, and at a bounded rate. */
public final class Transcript {
    private final EventPublisher events;
    private final SecretMasker masker;
    private final OutputPlan plan;
    private final boolean resultOnly;
    private final ActivityParser parser = new ActivityParser();
    private final LogRateLimiter rateLimiter =
            new LogRateLimiter(this::publish, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));

    /** @param printsEvents false for {@code exec}, whose output is passed on unchanged in every format */
    public Transcript(EventPublisher events, SecretMasker masker, OutputPlan plan, boolean printsEvents) {
        this.events = events;
        this.masker = masker;
        this.plan = plan;
        this.resultOnly = printsEvents && plan.format() != OutputPlan.Format.STREAM_JSON;
    }

    public synchronized void fromStdout(String line) {
        if (!resultOnly) {
            rateLimiter.offer(line);
        }
    }

    public synchronized void fromStderr(String line) {
        rateLimiter.offer(line);
    }

    /** Logs the lines that the rate limit has held back. */
    public synchronized void flush() {
        rateLimiter.flush();
    }

    /** Logs the round's outcome, if the recipe's format asks for it, and the lines that were held back. */
    public synchronized void endRound(AgentOutcome outcome) {
        if (plan.format() == OutputPlan.Format.JSON) {
            ObjectNode result = Json.MAPPER
                    .createObjectNode()
                    .put("type", "result")
                    .put("is_error", outcome.failure() != null)
                    .put("result", requireNonNullElse(outcome.failure(), outcome.summary()));
            rateLimiter.offer(
                    (outcome.result().isMissingNode() ? result : result.set("structured_output", outcome.result()))
                            .toString());
        } else if (resultOnly) {
            (outcome.summary().isBlank() ? outcome.result().toString() : outcome.summary())
                    .lines()
                    .forEach(rateLimiter::offer);
        }
        rateLimiter.flush();
    }

    private void publish(String unmasked) {
        String line = masker.apply(unmasked);
        boolean forged = ForgedEventDetector.looksLikeOurEvent(line);
        boolean selected = isSelected(line);
        if (selected || !plan.selectInLog()) {
            // A line that imitates one of Postern's events is quoted, so that every reader sees it as the agent's text.
            events.log().line(forged ? Json.write(line) : line);
        }
        if (selected && events.hasSinks() && !line.isBlank()) {
            events.sendAgentOutput(
                    forged || !Json.isValue(line)
                            ? Json.write(line)
                            : line.strip().replace('\r', ' '));
        }
    }

    private boolean isSelected(String line) {
        if (plan.select().isEmpty()) {
            return true;
        }
        List<Activity> found = parser.parse(Json.parseObject(line));
        return plan.select().stream().anyMatch(selector -> selector.matches(line, found));
    }
}
