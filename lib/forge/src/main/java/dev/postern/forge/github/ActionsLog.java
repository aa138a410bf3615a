package dev.postern.forge.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the part of a job's log that explains its failure, in constant memory. The cause comes just before a line
 * {@code ##[error]}, and any amount of output from later steps and service containers can follow.
 */
final class ActionsLog {
    private static final int EXCERPT_CHARS = 8000;
    private static final int MAX_LINE_CHARS = 1000;

    /** A byte order mark, the time at the start of a line, a colour or a carriage return. */
    private static final Pattern DECORATION =
            Pattern.compile("^\uFEFF?\\d{4}-[\\d-]+T[\\d:.]+Z ?|\\e\\[[\\d;]*m|[\uFEFF\r]");

    private final Deque<String> window = new ArrayDeque<>();
    private int windowChars;

    private ActionsLog() {}

    /** Returns what leads up to the first error and to the last one, or the end of a log that has none. */
    static String excerpt(InputStream log) throws IOException {
        return new ActionsLog().read(new BufferedReader(new InputStreamReader(log, UTF_8)));
    }

    private String read(Reader log) throws IOException {
        String first = "";
        String last = "";
        for (String line = readLine(log); line != null; line = readLine(log)) {
            if (!first.isEmpty() && line.equals("Post job cleanup.")) {
                break;
            }
            add(line);
            if (line.startsWith("##[error]") && first.isEmpty()) {
                first = String.join("\n", window);
                window.clear();
                windowChars = 0;
            } else if (line.startsWith("##[error]")) {
                last = "\n" + String.join("\n", window);
            }
        }
        return first.isEmpty() ? String.join("\n", window) : first + last;
    }

    private void add(String line) {
        window.add(line);
        windowChars += line.length() + 1;
        while (windowChars > EXCERPT_CHARS) {
            windowChars -= window.remove().length() + 1;
        }
    }

    /** Returns null at the end of the log. It drops the rest of a line that is too long. */
    private static @Nullable String readLine(Reader log) throws IOException {
        StringBuilder line = new StringBuilder();
        int next;
        while ((next = log.read()) >= 0 && next != '\n') {
            if (line.length() < MAX_LINE_CHARS) {
                line.append((char) next);
            }
        }
        return next < 0 && line.isEmpty() ? null : DECORATION.matcher(line).replaceAll("");
    }
}
