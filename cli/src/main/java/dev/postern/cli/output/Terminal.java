package dev.postern.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.PrintWriter;
import java.util.regex.Pattern;

/** All output passes here. Any text may be an agent's, so no control character in it reaches the screen. */
public record Terminal(PrintWriter out, PrintWriter err, boolean coloured) {
    /** Also the characters that reverse the direction of text. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");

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

    /** There is a console only if neither stdin nor stdout is redirected. */
    @SuppressWarnings("SystemConsoleNull")
    public // It is null again since JDK 25.
    static Terminal ofThisProcess() {
        Console console = System.console();
        return new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                console != null
                        && console.isTerminal()
                        && System.getenv("NO_COLOR") == null
                        && !"dumb".equals(System.getenv("TERM")));
    }

    /** For what accompanies a result, so that a script can take stdout as the result alone. */
    public Terminal aside() {
        return new Terminal(err, err, coloured);
    }

    public void line(String text) {
        line(Colour.PLAIN, text);
    }

    public void line(Colour colour, String text) {
        String safe = CONTROL.matcher(text)
                .replaceAll(
                        control -> "\\\\u%04x".formatted((int) control.group().charAt(0)));
        out.println(coloured && colour != Colour.PLAIN ? "\u001b[" + colour.code + "m" + safe + "\u001b[0m" : safe);
    }

    public void error(String text) {
        aside().line(Colour.RED, "error: " + text);
    }
}
