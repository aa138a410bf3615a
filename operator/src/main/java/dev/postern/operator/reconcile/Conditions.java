package dev.postern.operator.reconcile;

import dev.postern.crds.Reason;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the conditions of one status, which share a reason and a message. A new reason counts as a transition. */
public record Conditions(
        List<Condition> before, @Nullable Long generation, Reason reason, String message, Clock clock) {
    /** The three that kstatus reads: ready, still on its way, or neither and so stalled. */
    public List<Condition> of(boolean ready, boolean reconciling) {
        return List.of(of("Ready", ready), of("Reconciling", reconciling), of("Stalled", !ready && !reconciling));
    }

    private Condition of(String type, boolean holds) {
        String status = holds ? "True" : "False";
        String since = before.stream()
                .filter(condition -> condition.getType().equals(type)
                        && condition.getStatus().equals(status)
                        && reason.value().equals(condition.getReason()))
                .map(Condition::getLastTransitionTime)
                .findFirst()
                .orElseGet(() -> clock.instant()
                        .truncatedTo(java.time.temporal.ChronoUnit.SECONDS)
                        .toString());
        return new Condition(since, message, generation, reason.value(), status, type);
    }
}
