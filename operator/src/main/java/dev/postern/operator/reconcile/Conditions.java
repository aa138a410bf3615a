package dev.postern.operator.reconcile;

import dev.postern.crds.Reason;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the conditions of one status, which share a reason and a message. */
public record Conditions(
        List<Condition> before, @Nullable Long generation, Reason reason, String message, Clock clock) {
    /** Returns the three conditions that kstatus reads. An object that is neither ready nor reconciling is stalled. */
    public List<Condition> of(boolean ready, boolean reconciling) {
        return List.of(of("Ready", ready), of("Reconciling", reconciling), of("Stalled", !ready && !reconciling));
    }

    /** Its lastTransitionTime moves only when its status changes. */
    private Condition of(String type, boolean isTrue) {
        String status = isTrue ? "True" : "False";
        String since = before.stream()
                .filter(condition -> condition.getType().equals(type)
                        && condition.getStatus().equals(status))
                .map(Condition::getLastTransitionTime)
                .findFirst()
                .orElseGet(() -> Timestamps.format(clock.instant()));
        return new Condition(since, message, generation, reason.value(), status, type);
    }
}
