package dev.postern.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** An event source that requests a reconcile although no watched object has changed. */
public class ReconcileTrigger<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    /** @param name must be unique among the event sources of one reconciler */
    public ReconcileTrigger(String name) {
        super(Void.class, name);
    }

    /** Does nothing before the controller starts, since it then reconciles every resource anyway. */
    public final void trigger(ResourceID resource) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(resource));
        }
    }

    @Override
    public final Set<Void> getSecondaryResources(P resource) {
        return Set.of();
    }
}
