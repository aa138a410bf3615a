package dev.postern.supervisor.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.process.HeapTrimmer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits a process's output into lines, in bounded memory. Bytes that are not UTF-8 become U+FFFD. */
public final class OutputLines {
    public static final int MAX_LINE_BYTES = 1 << 20;
    public static final String CUT = " [cut]";

    /** The start of a line that goes on in the next chunk, with one byte past the limit as the sign that it was longer. */
    private final ByteArrayOutputStream started = new ByteArrayOutputStream();

    private OutputLines() {}

    public static void read(InputStream output, Consumer<String> lines) {
        new OutputLines().split(output, lines);
    }

    private void split(InputStream output, Consumer<String> lines) {
        byte[] chunk = new byte[64 << 10];
        try (output) {
            for (int length; (length = output.read(chunk)) >= 0; ) {
                int from = 0;
                for (int i = 0; i < length; i++) {
                    if (chunk[i] == '\n') {
                        lines.accept(end(chunk, from, i));
                        from = i + 1;
                    }
                }
                append(chunk, from, length);
                HeapTrimmer.collectIfGrown();
            }
        } catch (IOException _) {
            // The JDK closes the pipe when the CLI ends, even if a process that it left behind is writing.
        }
        if (started.size() > 0) {
            lines.accept(end(chunk, 0, 0));
        }
    }

    private void append(byte[] chunk, int from, int to) {
        started.write(chunk, from, Math.min(to - from, MAX_LINE_BYTES + 1 - started.size()));
    }

    private String end(byte[] chunk, int from, int to) {
        if (from > 0 || started.size() == 0) {
            return new String(chunk, from, to - from, UTF_8);
        }
        append(chunk, from, to);
        String line = started.toString(UTF_8) + (started.size() > MAX_LINE_BYTES ? CUT : "");
        started.reset();
        return line;
    }
}
