package dev.postern.cli.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.ActivityParser;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.event.Event;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Prints log lines as a transcript. Postern's steps start at the margin, and all text from the agent is indented. */
final class EventPrinter {
    private static final int MAX_TOOL_CHARS = 200;
    private static final String AGENT_INDENT = "    ";

    private final Terminal terminal;
    private final ActivityParser parser = new ActivityParser();
    /** Holds the beginning of each text that was printed. */
    private final Set<String> printedTexts = new HashSet<>();
    /** Some agent CLIs send a message in fragments. */
    private final StringBuilder pendingMessage = new StringBuilder();

    /** The agent's log repeats some of the courier's events, where they belong between the rounds. */
    private final Set<Event> printedByAgent = new HashSet<>();

    private boolean agentLogHasEnded;

    EventPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    void print(String line) {
        JsonNode json = Json.parseObject(line);
        Optional<String> fragment = parser.messageFragment(json);
        if (fragment.isPresent()) {
            pendingMessage.append(fragment.get());
            return;
        }
        printAgentText(Terminal.Colour.PLAIN, pendingMessage.toString());
        pendingMessage.setLength(0);
        Optional<Event> event = Event.last(line, Event.class);
        if (event.isPresent()) {
            printEvent(event.get());
        } else if (json.has("type")) {
            parser.parse(json).forEach(this::printActivity);
        } else {
            printAgentText(Terminal.Colour.PLAIN, line);
        }
    }

    private void printEvent(Event event) {
        if (agentLogHasEnded && printedByAgent.contains(event)) {
            return;
        }
        if (!agentLogHasEnded) {
            printedByAgent.add(event);
        }
        // The courier's log begins with this event.
        agentLogHasEnded |= event.equals(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null));
        if (event instanceof Event.Check check) {
            printCheck(check);
        } else {
            describe(event).ifPresent(step -> printStep(Terminal.Colour.CYAN, step));
        }
    }

    private void printCheck(Event.Check check) {
        String time = " (" + check.seconds() + " s)";
        switch (check.status()) {
            case STARTED, RUNNING -> printStep(Terminal.Colour.CYAN, "running " + check.title() + " in the verifier");
            case SUCCEEDED -> printStep(Terminal.Colour.GREEN, check.title() + " passed" + time);
            case FAILED -> {
                printAgentText(Terminal.Colour.FAINT, requireNonNullElse(check.output(), ""));
                printStep(Terminal.Colour.RED, check.failure() + time);
            }
        }
    }

    private void printStep(Terminal.Colour colour, String step) {
        terminal.println(colour, "» " + Text.singleLine(step));
    }

    private void printActivity(Activity activity) {
        String text = activity.text();
        switch (activity.kind()) {
            case TOOL_CALL -> printAgentText(Terminal.Colour.YELLOW, activity.tool() + ": " + shorten(text));
            case TOOL_RESULT -> {
                if (!text.isBlank()) {
                    printAgentText(Terminal.Colour.FAINT, "  " + shorten(text));
                }
            }
            case MESSAGE -> {
                if (activity.role().equals("assistant")) {
                    printAgentText(Terminal.Colour.PLAIN, text);
                } else if (activity.role().equals("system")) {
                    printAgentText(Terminal.Colour.FAINT, text);
                }
            }
            case RESULT -> {
                // The result usually repeats the last message. With output.format json, it is the only text.
                if (!printedTexts.contains(Text.truncate(text, MAX_TOOL_CHARS))) {
                    printAgentText(Terminal.Colour.PLAIN, text);
                }
            }
            case USAGE -> {}
        }
    }

    private void printAgentText(Terminal.Colour colour, String text) {
        printedTexts.add(Text.truncate(text, MAX_TOOL_CHARS));
        text.lines().forEach(line -> terminal.println(colour, AGENT_INDENT + line));
    }

    private static String shorten(String text) {
        return Text.truncate(Text.singleLine(text), MAX_TOOL_CHARS);
    }

    private static Optional<String> describe(Event event) {
        return switch (event) {
            case Event.Lifecycle step
            when step.status() == Event.Lifecycle.Progress.RUNNING && step.reason() != null ->
                Optional.of("retrying after an error: " + step.reason());
            case Event.Lifecycle step
            when step.tool() != null ->
                Optional.of(step.step().map(EventPrinter::describeStep).orElse("starting " + step.tool()));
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
