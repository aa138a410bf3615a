package dev.postern.agents;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.TranscriptEntry.Kind;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.event.Event;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Turns the logs of a run's containers, one after another, into a transcript. */
public final class TranscriptReader {
    private static final int COMPARED_CHARS = 200;

    private final Consumer<TranscriptEntry> listener;
    private final ActivityParser parser = new ActivityParser();

    /** The beginning of each message, so that a result which repeats one is left out. */
    private final Set<String> messages = new HashSet<>();

    /** Some agent CLIs send a message in fragments. */
    private final StringBuilder pendingMessage = new StringBuilder();

    /** The agent's log repeats some of the courier's events, where they belong between the rounds. */
    private final Set<Event> eventsOfAgent = new HashSet<>();

    private boolean agentLogHasEnded;

    public TranscriptReader(Consumer<TranscriptEntry> listener) {
        this.listener = listener;
    }

    public void read(String line) {
        JsonNode json = Json.parseObject(line);
        Optional<String> fragment = parser.messageFragment(json);
        if (fragment.isPresent()) {
            pendingMessage.append(fragment.get());
            return;
        }
        flush();
        Optional<Event> event = Event.last(line, Event.class);
        if (event.isPresent()) {
            readEvent(event.get());
        } else if (json.has("type")) {
            parser.parse(json).forEach(this::readActivity);
        } else {
            addText(Kind.OUTPUT, line);
        }
    }

    /** Reports a message whose fragments may not have ended. */
    public void flush() {
        addText(Kind.MESSAGE, pendingMessage.toString());
        pendingMessage.setLength(0);
    }

    private void readEvent(Event event) {
        if (agentLogHasEnded && eventsOfAgent.contains(event)) {
            return;
        }
        if (!agentLogHasEnded) {
            eventsOfAgent.add(event);
        }
        // The courier's log begins with this event.
        agentLogHasEnded |= event.equals(Event.Lifecycle.AGENTS_TURN);
        if (event instanceof Event.Check check) {
            listener.accept(entryOf(check));
        } else {
            describe(event).ifPresent(step -> listener.accept(new TranscriptEntry(Kind.STEP, step, "")));
        }
    }

    private static TranscriptEntry entryOf(Event.Check check) {
        String time = " (" + check.seconds() + " s)";
        return switch (check.status()) {
            case STARTED, RUNNING ->
                new TranscriptEntry(Kind.STEP, "running " + check.title() + " in the verifier", "");
            case SUCCEEDED -> new TranscriptEntry(Kind.CHECK_PASSED, check.title() + " passed" + time, "");
            case FAILED ->
                new TranscriptEntry(Kind.CHECK_FAILED, check.failure() + time, requireNonNullElse(check.output(), ""));
        };
    }

    private void readActivity(Activity activity) {
        String text = activity.text();
        switch (activity.kind()) {
            case TOOL_CALL -> listener.accept(new TranscriptEntry(Kind.TOOL_CALL, activity.tool(), text));
            case TOOL_RESULT -> listener.accept(new TranscriptEntry(Kind.TOOL_RESULT, activity.tool(), text));
            case MESSAGE -> {
                if (activity.role().equals("assistant")) {
                    addText(Kind.MESSAGE, text);
                } else if (activity.role().equals("system")) {
                    addText(Kind.NOTE, text);
                }
            }
            case RESULT -> {
                // The result usually repeats the last message. With output.format json, it is the only text.
                if (!messages.contains(Text.truncate(text, COMPARED_CHARS))) {
                    addText(Kind.MESSAGE, text);
                }
            }
            case USAGE -> {}
        }
    }

    private void addText(Kind kind, String text) {
        if (!text.isEmpty()) {
            if (kind == Kind.MESSAGE) {
                messages.add(Text.truncate(text, COMPARED_CHARS));
            }
            listener.accept(new TranscriptEntry(kind, "", text));
        }
    }

    private static Optional<String> describe(Event event) {
        return switch (event) {
            case Event.Lifecycle step
            when step.status() == Event.Lifecycle.Progress.RUNNING && step.reason() != null ->
                Optional.of("retrying after an error: " + step.reason());
            case Event.Lifecycle step
            when step.tool() != null ->
                Optional.of(step.step().map(TranscriptReader::describeStep).orElse("starting " + step.tool()));
            case Event.Lifecycle step
            when step.phase() == Event.Phase.SETUP && step.status() == Event.Lifecycle.Progress.STARTED ->
                Optional.of("running the setup");
            case Event.Round next ->
                Optional.of("round " + next.round() + " of " + next.maxRounds() + ", since the work was not accepted: "
                        + next.reason());
            case Event.File file -> Optional.of("the watched file " + file.path() + " " + describeFile(file));
            default -> Optional.empty();
        };
    }

    private static String describeStep(Event.Lifecycle.Step step) {
        return switch (step) {
            case CLONE -> "cloning the repository";
            case CHECK -> "checking the commits against the policy";
            case PUSH -> "pushing the commits and opening the pull request";
        };
    }

    private static String describeFile(Event.File file) {
        if (file.reason() == null) {
            return "was published as the event " + file.event();
        }
        return switch (file.reason()) {
            case MISSING -> "does not exist";
            case TOO_LARGE -> "is too large to publish";
            case UNREADABLE -> "could not be read";
        };
    }
}
