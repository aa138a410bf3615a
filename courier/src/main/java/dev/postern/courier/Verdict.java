package dev.postern.courier;

import dev.postern.courier.publish.ApprovedChange;
import dev.postern.protocol.event.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the policy and the verifier say of one submission. */
sealed interface Verdict {
    /**
     * The work has passed the policy. Its checks, if it has any, have run.
     *
     * @param note what the status should say about work that the pull request lacks
     */
    record Approved(
            ApprovedChange change,
            @Nullable String note,
            @Nullable String checkedCommit,
            List<Event.Check> checks) implements Verdict {
        List<Event.Check> failed() {
            return checks.stream().filter(check -> !check.result().passed()).toList();
        }

        Approved checked(String commit, List<Event.Check> results) {
            return new Approved(change, note, commit, results);
        }
    }

    /**
     * The agent may be able to mend this.
     *
     * @param event the result of the run if it does not
     */
    record Refused(Event.Delivery event, String feedback) implements Verdict {}

    /** Nothing is delivered, and another round would not help. */
    record Ended(Event.Delivery event) implements Verdict {}
}
