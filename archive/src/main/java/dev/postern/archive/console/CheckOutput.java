package dev.postern.archive.console;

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
            for (int index = 0; index < window.lines().size(); index++) {
                long next = window.lineEnds().get(index);
                if (isEventOf(window.lines().get(index), round, name)) {
                    if (start >= 0) {
                        return new CheckOutput(start, position);
                    }
                    start = next;
                }
                position = next;
            }
        }
        return new CheckOutput(start < 0 ? log.bytes() : start, log.bytes());
    }

    private static boolean isEventOf(String line, int round, String name) {
        return Event.all(line, Event.Check.class)
                .anyMatch(check -> check.round() == round && check.name().equals(name));
    }
}
