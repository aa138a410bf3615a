package dev.postern.cli.output;

import dev.postern.agents.TranscriptEntry;
import dev.postern.agents.TranscriptReader;
import dev.postern.common.text.Text;

/** Prints log lines as a transcript. Postern's steps start at the margin, and all text from the agent is indented. */
final class EventPrinter {
    private static final int MAX_TOOL_CHARS = 200;
    private static final String AGENT_INDENT = "    ";

    private final Terminal terminal;
    private final TranscriptReader transcript = new TranscriptReader(this::print);

    EventPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    void print(String line) {
        transcript.read(line);
    }

    /** Prints a message that arrived in fragments, and that no further line has ended. */
    void flush() {
        transcript.flush();
    }

    private void print(TranscriptEntry entry) {
        switch (entry.kind()) {
            case STEP -> printStep(Terminal.Colour.CYAN, entry);
            case CHECK_PASSED -> printStep(Terminal.Colour.GREEN, entry);
            case CHECK_FAILED -> {
                printAgentText(Terminal.Colour.FAINT, entry.text());
                printStep(Terminal.Colour.RED, entry);
            }
            case MESSAGE, OUTPUT -> printAgentText(Terminal.Colour.PLAIN, entry.text());
            case NOTE -> printAgentText(Terminal.Colour.FAINT, entry.text());
            case TOOL_CALL -> printAgentText(Terminal.Colour.YELLOW, entry.title() + ": " + shorten(entry.text()));
            case TOOL_RESULT -> {
                if (!entry.text().isBlank()) {
                    printAgentText(Terminal.Colour.FAINT, "  " + shorten(entry.text()));
                }
            }
        }
    }

    private void printStep(Terminal.Colour colour, TranscriptEntry step) {
        terminal.println(colour, "» " + Text.singleLine(step.title()));
    }

    private void printAgentText(Terminal.Colour colour, String text) {
        text.lines().forEach(line -> terminal.println(colour, AGENT_INDENT + line));
    }

    private static String shorten(String text) {
        return Text.truncate(Text.singleLine(text), MAX_TOOL_CHARS);
    }
}
