package dev.postern.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import java.io.Console;
import java.io.PrintWriter;

/** Prints all of the plugin's output. Any text may come from an agent, so control characters are printed as escapes. */
public record Terminal(PrintWriter out, PrintWriter err, boolean coloured) {
    public enum Colour {
        PLAIN(""),
        FAINT("2"),
        RED("31"),
        GREEN("32"),
        YELLOW("33"),
        CYAN("36");

        private final String code;

        Colour(String code) {
            this.code = code;
        }
    }

    /** Uses colour only if neither standard input nor standard output is redirected. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25, the console is null again without a terminal.
    public static Terminal ofThisProcess() {
        Console console = System.console();
        return new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                console != null
                        && console.isTerminal()
                        && System.getenv("NO_COLOR") == null
                        && !"dumb".equals(System.getenv("TERM")));
    }

    /** Progress and notes go to standard error, so that a script can read the result alone from standard output. */
    public Terminal stderr() {
        return new Terminal(err, err, coloured);
    }

    public void println(String text) {
        println(Colour.PLAIN, text);
    }

    public void println(Colour colour, String text) {
        String safe = Text.escapeControls(text);
        out.println(coloured && colour != Colour.PLAIN ? "\u001b[" + colour.code + "m" + safe + "\u001b[0m" : safe);
    }

    public void printNote(String text) {
        stderr().println(text);
    }

    public void printWarning(String text) {
        stderr().println(Colour.YELLOW, "warning: " + text);
    }

    public void printError(String text) {
        stderr().println(Colour.RED, "error: " + text);
    }
}
