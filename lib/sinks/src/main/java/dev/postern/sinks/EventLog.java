package dev.postern.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A container's stdout. Lines from different threads never interleave. */
public final class EventLog {
    private final PrintStream out;

    public EventLog(OutputStream out) {
        this.out = new PrintStream(out, true, UTF_8);
    }

    public void emit(Event event) {
        line(Json.write(event));
    }

    public void line(String text) {
        out.println(text);
    }

    /** Also leaves the event as the termination message, which the operator can read when the log is gone. */
    public void emitLast(Event event, Path terminationMessage) {
        emit(event);
        try {
            Files.writeString(terminationMessage, Json.write(event));
        } catch (IOException e) {
            line(Json.write("could not write the termination message: " + RunFailure.describe(e)));
        }
    }
}
