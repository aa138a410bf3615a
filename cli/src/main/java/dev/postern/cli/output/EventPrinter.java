package dev.postern.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.ActivityParser;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Reason;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Puts a run's events into words. Our own start at the margin, and all of the agent's are indented. */
public final class EventPrinter {
    private static final int MAX_TOOL_CHARS = 200;
    private static final Duration UNNOTICED = Duration.ofSeconds(15);

    /** The logs tell of these. */
    private static final Set<Reason> EVIDENT = Set.of(Reason.PREPARING, Reason.AGENT_RUNNING, Reason.DELIVERING);

    private final Terminal terminal;
    private final boolean raw;
    private final ActivityParser parser = new ActivityParser();
    private final Set<String> said = new HashSet<>();
    private final Instant start = Instant.now();

    /** Some CLIs send a message in pieces. */
    private final StringBuilder pieces = new StringBuilder();

    public EventPrinter(Terminal terminal, boolean raw) {
        this.terminal = terminal;
        this.raw = raw;
    }

    void waiting(Agent agent) {
        String message = agent.reason().isEmpty() && Instant.now().isAfter(start.plus(UNNOTICED))
                ? "no operator has taken this Agent up yet: `kubectl agent doctor` says why"
                : agent.reason().map(EVIDENT::contains).orElse(true)
                        ? ""
                        : agent.getStatus().conditions().getFirst().getMessage();
        if (!message.isEmpty() && said.add(message)) {
            note(agent.hasReason(Reason.QUEUED) ? "queued: " + message : message);
        }
    }

    void note(String text) {
        (raw ? terminal.aside() : terminal).line(Terminal.Colour.FAINT, "· " + Text.singleLine(text));
    }

    void line(String line) {
        if (raw) {
            terminal.line(line);
            return;
        }
        JsonNode json = Json.parseObject(line);
        Optional<String> fragment = parser.messageFragment(json);
        if (fragment.isPresent()) {
            pieces.append(fragment.get());
            return;
        }
        agents(Terminal.Colour.PLAIN, pieces.toString());
        pieces.setLength(0);
        Optional<Event> ours = Event.last(line, Event.class);
        if (ours.isPresent()) {
            step(ours.get()).ifPresent(step -> terminal.line(Terminal.Colour.CYAN, "» " + Text.singleLine(step)));
        } else if (json.has("type")) {
            parser.parse(json).forEach(this::activity);
        } else {
            agents(Terminal.Colour.PLAIN, line);
        }
    }

    private void activity(Activity activity) {
        switch (activity.kind()) {
            case TOOL_CALL -> agents(Terminal.Colour.YELLOW, activity.tool() + ": " + brief(activity.text()));
            case TOOL_RESULT ->
                agents(Terminal.Colour.FAINT, activity.text().isBlank() ? "" : "  " + brief(activity.text()));
            case MESSAGE -> agents(Terminal.Colour.PLAIN, activity.role().equals("assistant") ? activity.text() : "");
            // A CLI's result may repeat its last message, and with output.format json it is all there is.
            case RESULT ->
                agents(
                        Terminal.Colour.PLAIN,
                        said.contains(Text.truncate(activity.text(), MAX_TOOL_CHARS)) ? "" : activity.text());
            case USAGE -> {}
        }
    }

    private void agents(Terminal.Colour colour, String text) {
        said.add(Text.truncate(text, MAX_TOOL_CHARS));
        text.lines().forEach(line -> terminal.line(colour, "    " + line));
    }

    private static String brief(String text) {
        return Text.truncate(Text.singleLine(text), MAX_TOOL_CHARS);
    }

    private static Optional<String> step(Event event) {
        return Optional.ofNullable(
                switch (event) {
                    case Event.Lifecycle step
                    when step.status() == Event.Lifecycle.Progress.RUNNING && step.reason() != null ->
                        "trying again: " + step.reason();
                    case Event.Lifecycle step
                    when step.tool() != null ->
                        step.step().map(EventPrinter::describe).orElse("starting " + step.tool());
                    case Event.File file ->
                        "the file " + file.path() + ": "
                                + (file.reason() == null
                                        ? "raised as " + file.event()
                                        : file.reason().value());
                    default -> null;
                });
    }

    private static String describe(Event.Lifecycle.Step step) {
        return switch (step) {
            case CLONE -> "cloning";
            case CHECK -> "checking the commits";
            case PUSH -> "pushing, and opening the pull request";
        };
    }

    void conclusion(Agent agent) {
        AgentStatus status = agent.getStatus();
        if (!agent.hasEnded()) {
            waiting(agent);
            return;
        }
        boolean failed = status.phase() == AgentStatus.Phase.FAILED;
        String message = status.conditions().isEmpty()
                ? ""
                : status.conditions().getFirst().getMessage();
        (raw ? terminal.aside() : terminal)
                .line(
                        failed ? Terminal.Colour.RED : Terminal.Colour.GREEN,
                        (failed ? "✗ " : "✓ ")
                                + agent.reason().map(reason -> reason + ": ").orElse("")
                                + message);
        if (status.holdsKeptWork()) {
            note("to see the kept work or deliver it: kubectl agent diff|redeliver "
                    + agent.getMetadata().getName());
        }
    }
}
