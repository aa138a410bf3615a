package dev.postern.supervisor.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.process.HeapTrimmer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Splits a process's output into lines, in bounded memory. Bytes that are not UTF-8 become U+FFFD. */
public final class OutputLines {
    public static final int MAX_LINE_BYTES = 1 << 20;
    public static final String TRUNCATION_MARK = " [cut]";

    /** The start of a line that goes on in the next chunk, with at most one byte past the limit, which shows that the line was longer. */
    private final ByteArrayOutputStream partialLine = new ByteArrayOutputStream();

    private OutputLines() {}

    public static void read(InputStream output, Consumer<String> lines) {
        read(output, lines, _ -> {});
    }

    /** @param progress receives the number of bytes so far, also in the middle of a line */
    public static void read(InputStream output, Consumer<String> lines, LongConsumer progress) {
        new OutputLines().split(output, lines, progress);
    }

    private void split(InputStream output, Consumer<String> lines, LongConsumer progress) {
        long total = 0;
        byte[] chunk = new byte[64 << 10];
        try (output) {
            for (int length; (length = output.read(chunk)) >= 0; ) {
                int from = 0;
                for (int i = 0; i < length; i++) {
                    if (chunk[i] == '\n') {
                        lines.accept(finishLine(chunk, from, i));
                        from = i + 1;
                    }
                }
                append(chunk, from, length);
                total += length;
                progress.accept(total);
                HeapTrimmer.SUPERVISOR.collectIfGrown();
            }
        } catch (IOException _) {
            // The JDK closes the pipe when the CLI ends, even if a process that it left behind is writing.
        }
        if (partialLine.size() > 0) {
            lines.accept(finishLine(chunk, 0, 0));
        }
    }

    private void append(byte[] chunk, int from, int to) {
        partialLine.write(chunk, from, Math.min(to - from, MAX_LINE_BYTES + 1 - partialLine.size()));
    }

    private String finishLine(byte[] chunk, int from, int to) {
        if (from > 0 || partialLine.size() == 0) {
            return new String(chunk, from, to - from, UTF_8);
        }
        append(chunk, from, to);
        String line = partialLine.toString(UTF_8) + (partialLine.size() > MAX_LINE_BYTES ? TRUNCATION_MARK : "");
        partialLine.reset();
        return line;
    }
}
