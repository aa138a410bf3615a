package dev.postern.archive.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.archive.console.view.PartWindow;
import dev.postern.archive.store.PartStore;
import dev.postern.protocol.event.Event;
import java.io.IOException;

/** Where the output of one check is in the verifier's log: between the events of its start and its end. */
record CheckOutput(long start, long end) {
    private static final int BYTES_AT_ONCE = 64 << 10;

    /** Returns an empty range if the log does not have the check. */
    static CheckOutput find(PartStore parts, PartStore.Content log, int round, String name) throws IOException {
        long start = -1;
        for (long position = 0; position < log.bytes(); ) {
            PartWindow window = PartWindow.at(parts, log, position, BYTES_AT_ONCE, Integer.MAX_VALUE);
            for (String line : window.lines()) {
                long next = position + line.getBytes(UTF_8).length + 1;
                if (line.startsWith("{")
                        && Event.last(line, Event.Check.class)
                                .filter(check ->
                                        check.round() == round && check.name().equals(name))
                                .isPresent()) {
                    if (start >= 0) {
                        return new CheckOutput(start, position);
                    }
                    start = next;
                }
                position = next;
            }
            position = window.end();
        }
        return new CheckOutput(start < 0 ? log.bytes() : start, log.bytes());
    }
}
