package dev.postern.planner.request;

import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.crds.agent.DeliveryStatusUndeliveredBuilder;
import dev.postern.protocol.event.KeptWork;
import org.jspecify.annotations.Nullable;

/** Describes kept work in an Agent's status, from which a {@link Redelivery} reads it. */
public final class KeptWorkStatus {
    private KeptWorkStatus() {}

    /**
     * @param recipe null if it is not known, in which case the work cannot be redelivered
     * @param secret the Secret that has the work, unless the archive has it
     */
    public static DeliveryStatus.Undelivered of(KeptWork work, @Nullable String recipe, @Nullable String secret) {
        DeliveryStatusUndeliveredBuilder status = DeliveryStatusUndeliveredBuilder.builder()
                .reason(work.reason())
                .others(work.others().stream()
                        .map(other -> new DeliveryStatus.OtherWork(other.name(), other.commit()))
                        .toList());
        if (work.commit() != null && recipe != null) {
            status.kept(true)
                    .archived(work.archived())
                    .secret(work.archived() ? null : secret)
                    .recipe(recipe)
                    .start(work.start())
                    .commit(work.commit())
                    .withoutEdits(work.withoutEdits());
        }
        return status.build();
    }
}
