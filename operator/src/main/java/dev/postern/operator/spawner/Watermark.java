package dev.postern.operator.spawner;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the time from which a forge is asked for changes. A forge may list a change late, so the time only moves past what was
 * seen a minute ago. While nothing changes it stays the same, and so a conditional request can serve.
 */
public final class Watermark {
    private static final Duration MAX_DELAY = Duration.ofMinutes(1);

    private @Nullable Seen seen;

    /** @param newest by the forge's clock */
    private record Seen(Instant newest, Instant at) {}

    /** Call this with each whole list, once all of it has been dealt with. */
    public Instant next(Instant since, Stream<Instant> listed, Instant now) {
        if (seen == null) {
            seen = listed.max(Comparator.naturalOrder())
                    .map(newest -> new Seen(newest, now))
                    .orElse(null);
            return since;
        }
        if (now.isBefore(seen.at().plus(MAX_DELAY))) {
            return since;
        }
        Instant next = Collections.max(List.of(since, seen.newest().plusSeconds(1)));
        seen = null;
        return next;
    }
}
