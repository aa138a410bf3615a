package dev.postern.agents.session;

import dev.postern.common.RunFailure;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Spreads {@code max_turns} over all rounds, for a CLI that starts its own count again when it resumes. */
public final class TurnBudget {
    private final @Nullable Integer maxTurns;
    private final AtomicInteger used = new AtomicInteger();

    public TurnBudget(@Nullable Integer maxTurns) {
        this.maxTurns = maxTurns;
    }

    public void countTurn() {
        used.incrementAndGet();
    }

    /** Returns the limit for the round that begins, which is empty if the recipe sets none. */
    public OptionalInt remaining() throws RunFailure {
        if (maxTurns == null) {
            return OptionalInt.empty();
        }
        if (used.get() >= maxTurns) {
            throw new RunFailure(exhaustedMessage());
        }
        return OptionalInt.of(maxTurns - used.get());
    }

    public String exhaustedMessage() {
        return "the agent reached the maximum number of turns (" + maxTurns
                + "); raise max_turns, or give the agent a smaller task";
    }
}
