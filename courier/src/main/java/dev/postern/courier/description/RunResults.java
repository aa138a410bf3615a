package dev.postern.courier.description;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the run arrived at its change.
 *
 * @param checkedCommit null for a recipe without checks
 * @param checks the last event of each check, or only that of the setup if that failed
 * @param costUsd null for a run without a gateway
 */
public record RunResults(
        int rounds,
        @Nullable String checkedCommit,
        List<Event.Check> checks,
        @Nullable Double costUsd) {
    public List<Event.Check> failed() {
        return checks.stream().filter(check -> !check.result().passed()).toList();
    }

    /** Such as "All 3 checks passed". It has no text from the agent or from its code. */
    public String headline() {
        if (failed().isEmpty()) {
            return switch (checks.size()) {
                case 1 -> "The check passed";
                case 2 -> "Both checks passed";
                default -> "All " + checks.size() + " checks passed";
            };
        }
        return "Failed: "
                + Text.shortList(failed().stream().map(Event.Check::name).toList());
    }
}
