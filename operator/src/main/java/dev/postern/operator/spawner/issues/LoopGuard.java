package dev.postern.operator.spawner.issues;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A program with write access can answer each of Postern's steps with another label or command. This ends such a loop. */
final class LoopGuard {
    static final int MAX_IN_A_ROW = 20;

    private static final Duration PAUSE = Duration.ofHours(12);

    private LoopGuard() {}

    /** Returns the last of these times that follow one another without a pause. */
    static List<Instant> lastStreak(List<Instant> oldestFirst) {
        int start = Math.max(0, oldestFirst.size() - 1);
        while (start > 0 && oldestFirst.get(start - 1).plus(PAUSE).isAfter(oldestFirst.get(start))) {
            start--;
        }
        return oldestFirst.subList(start, oldestFirst.size());
    }

    /** @param what such as "commands" */
    static String reason(String what) {
        return "this issue has had " + MAX_IN_A_ROW + " " + what
                + " in a row, which may be a loop between programs. Try again after a pause of " + PAUSE.toHours()
                + " hours";
    }
}
