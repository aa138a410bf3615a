package dev.postern.archive.console.view;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of a run in their order. They come from Postern's own events, which an agent cannot imitate. */
public final class Timeline {
    private static final String CLONE = "Clone";
    private static final String SETUP = "Setup";
    private static final String ROUND = "Round ";
    private static final String POLICY = "Policy";

    /** @param end null if the step is in progress, or its end is not known */
    public record Step(
            String title,
            Badge.Tone tone,
            Instant start,
            @Nullable Instant end) {
        public String state() {
            return switch (tone) {
                case OK -> "done";
                case BAD -> "failed";
                case NEUTRAL -> "stopped";
                default -> "in progress";
            };
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private final List<Event.Check> checks = new ArrayList<>();

    /** The beginning of the agent's log is enough, since the courier's log has the later rounds. */
    public Timeline(RunSummary run, AgentStatus status, List<String> init, List<String> agent, List<String> courier) {
        begin("Queue", Instant.parse(run.createdAt()));
        if (status.startedAt() != null) {
            // The log of init reaches the archive only when the run has ended. Until then, the start of the clone is
            // not known.
            begin(init.isEmpty() ? "Start the pod and clone" : "Start the pod", Instant.parse(status.startedAt()));
        }
        Stream.concat(init.stream(), agent.stream()).forEach(line -> read(line, this::readStartOfStep));
        courier.forEach(line -> read(line, this::readCourierEvent));
        if (checks.isEmpty()) {
            // Retention removes the logs first.
            status.checks()
                    .forEach(check -> checks.add(new Event.Check(
                            requireNonNullElse(status.rounds(), 1),
                            check.name(),
                            check.passed() ? Event.Lifecycle.Progress.SUCCEEDED : Event.Lifecycle.Progress.FAILED,
                            check.seconds(),
                            "failed",
                            null,
                            null)));
        }
        if (run.endedAt() != null) {
            end(run, Instant.parse(run.endedAt()));
        }
    }

    public List<Step> steps() {
        return steps;
    }

    /** Returns the checks that have ended, with those of the last round first. */
    public List<Event.Check> checks() {
        return checks.stream()
                .sorted(Comparator.comparingInt(Event.Check::round).reversed())
                .toList();
    }

    private static void read(String line, BiConsumer<Event, Instant> take) {
        Event.last(line, Event.class).ifPresent(event -> {
            JsonNode time = Json.parseTree(line).path(Event.TIME);
            if (time.isNumber()) {
                take.accept(event, Instant.ofEpochMilli(time.asLong()));
            }
        });
    }

    private void readStartOfStep(Event event, Instant time) {
        if (event instanceof Event.Lifecycle step && step.status() == Event.Lifecycle.Progress.STARTED) {
            String title = switch (step.phase()) {
                case INIT -> CLONE;
                case SETUP -> SETUP;
                case AGENT, DELIVERY -> ROUND + 1;
            };
            if (lastIndexOf(title) < 0) {
                begin(title, time);
            }
        }
    }

    private void readCourierEvent(Event event, Instant time) {
        switch (event) {
            case Event.Lifecycle step when step.equals(Event.Lifecycle.AGENTS_TURN) -> beginLaterRound(time);
            case Event.Check check
            when check.status() == Event.Lifecycle.Progress.STARTED -> {
                if (check.round() > 0) {
                    begin(titleOf(check), time);
                }
            }
            case Event.Check check -> {
                boolean passed = check.result().passed();
                if (check.round() > 0 || !passed) {
                    checks.add(check);
                }
                if (steps.getLast().title().equals(titleOf(check))) {
                    finish(steps.size() - 1, passed ? Badge.Tone.OK : Badge.Tone.BAD, time);
                }
            }
            case Event.Lifecycle step ->
                step.step().ifPresent(known -> begin(known == Event.Lifecycle.Step.PUSH ? "Push" : POLICY, time));
            default -> {}
        }
    }

    private void beginLaterRound(Instant time) {
        long submissions =
                steps.stream().filter(step -> step.title().equals(POLICY)).count();
        if (steps.getLast().title().equals(POLICY)) {
            finish(steps.size() - 1, Badge.Tone.BAD, time);
        }
        if (submissions > 0) {
            begin(ROUND + (submissions + 1), time);
        }
    }

    public static String titleOf(Event.Check check) {
        return check.name().equals(ShellStep.SETUP) ? "Setup for the checks" : "Check " + Format.text(check.name());
    }

    private void begin(String title, Instant time) {
        if (title.equals(POLICY) && steps.getLast().title().equals(SETUP)) {
            // The setup's output has filled the part of the log that was read.
            steps.add(new Step(
                    SETUP + " and round 1", Badge.Tone.BUSY, steps.removeLast().start(), null));
        }
        if (!steps.isEmpty() && steps.getLast().end() == null) {
            finish(steps.size() - 1, Badge.Tone.OK, time);
        }
        steps.add(new Step(title, Badge.Tone.BUSY, time, null));
    }

    private void finish(int index, Badge.Tone tone, Instant time) {
        Step step = steps.get(index);
        steps.set(index, new Step(step.title(), tone, step.start(), requireNonNullElse(step.end(), time)));
    }

    /** The courier still looks at the work of an agent that has failed, so the step that failed need not be the last. */
    private void end(RunSummary run, Instant time) {
        int last = steps.size() - 1;
        if (steps.get(last).end() == null) {
            finish(last, Badge.Tone.OK, time);
        }
        if (run.outcome() != RunSummary.Outcome.SUCCEEDED && !run.reason().equals(Reason.CHECKS_FAILED.value())) {
            int cause = run.reason().equals(Reason.AGENT_FAILED.value())
                    ? lastIndexOf(ROUND)
                    : run.reason().equals(Reason.SETUP_FAILED.value()) ? lastIndexOf(SETUP) : last;
            if (cause >= 0) {
                steps.subList(cause + 1, steps.size()).clear();
                finish(cause, Badge.of(run).tone(), time);
            }
        }
    }

    private int lastIndexOf(String prefix) {
        return IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).title().startsWith(prefix))
                .max()
                .orElse(-1);
    }
}
