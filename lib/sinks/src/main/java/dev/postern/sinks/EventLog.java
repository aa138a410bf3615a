package dev.postern.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.sinks.archive.LogUpload;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A container's stdout. Lines from different threads never interleave. */
public final class EventLog {
    /** The kubelet rotates a log at 10 MiB by default, and then serves only what was written since. */
    private static final long ROTATION_BYTES = 9 << 20;

    private static final int REPEATED_CHARS = 32 << 10;

    /** What the container runtime adds to a line. */
    private static final int LINE_OVERHEAD_BYTES = 40;

    private static final int MAX_BYTES_PER_CHAR = 3;

    private final PrintStream out;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private final Optional<LogUpload> upload;
    private long lastChars;
    private long totalBytes;

    public EventLog(OutputStream out) {
        this(out, Optional.empty());
    }

    /** @param upload also gets each line */
    public EventLog(OutputStream out, Optional<LogUpload> upload) {
        this.upload = upload;
        this.out = new PrintStream(out, true, UTF_8);
    }

    /** The steps of a run get the time, from which the console draws its timeline. */
    public void emit(Event event) {
        String json = Json.write(event);
        boolean isStep =
                event instanceof Event.Lifecycle || event instanceof Event.Round || event instanceof Event.Check;
        line(isStep ? withTime(json) : json);
    }

    private static String withTime(String jsonObject) {
        return jsonObject.substring(0, jsonObject.length() - 1) + ",\"" + Event.TIME + "\":"
                + System.currentTimeMillis() + "}";
    }

    public synchronized void line(String text) {
        out.println(text);
        upload.ifPresent(archive -> archive.add(text));
        totalBytes += LINE_OVERHEAD_BYTES
                + text.chars()
                        .map(character -> character < 0x80 ? 1 : MAX_BYTES_PER_CHAR)
                        .sum();
        lastLines.add(text);
        lastChars += text.length() + LINE_OVERHEAD_BYTES;
        while (lastChars > REPEATED_CHARS) {
            lastChars -= lastLines.remove().length() + LINE_OVERHEAD_BYTES;
        }
    }

    /** Call this just before the container exits. The end of its log, with the cause of a failure, then survives a rotation. */
    public synchronized void repeatEndIfLong() {
        if (totalBytes > ROTATION_BYTES) {
            out.println("[the last lines again, since the kubelet may have rotated this log]");
            lastLines.forEach(out::println);
        }
    }

    /** Completes the upload to the archive, so call it last. It returns the exit code that it is given. */
    public synchronized int finish(int exitCode) {
        upload.ifPresent(archive -> archive.finish(totalBytes > ROTATION_BYTES));
        return exitCode;
    }

    /** Also leaves the event as the termination message, which the operator can read when the log is gone. */
    public void emitLast(Event event, Path terminationMessage) {
        emitLast(List.of(event), terminationMessage);
    }

    public void emitLast(List<Event> events, Path terminationMessage) {
        events.forEach(this::emit);
        try {
            Files.writeString(
                    terminationMessage, events.stream().map(Json::write).collect(Collectors.joining("\n")));
        } catch (IOException e) {
            line(Json.write("could not write the termination message: " + RunFailure.describe(e)));
        }
    }
}
