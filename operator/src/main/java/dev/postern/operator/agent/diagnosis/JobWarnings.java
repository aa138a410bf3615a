package dev.postern.operator.agent.diagnosis;

import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The newest warning Event of each Job, which is all that explains a pod that admission refused. They come from a watch,
 * because in a burst hundreds of Jobs wait for their pods, and each list of Events reads all of a namespace's.
 */
public final class JobWarnings {
    private final Map<String, Event> byJobUid = new ConcurrentHashMap<>();

    public void eventChanged(Event event, boolean exists) {
        byJobUid.compute(Objects.toString(event.getInvolvedObject().getUid()), (_, known) -> {
            boolean isKnown = known != null
                    && known.getMetadata().getUid().equals(event.getMetadata().getUid());
            if (!exists) {
                return isKnown ? null : known;
            }
            return known == null || !Timestamps.created(event).isBefore(Timestamps.created(known)) ? event : known;
        });
    }

    Optional<String> latest(Job job) {
        return Optional.ofNullable(byJobUid.get(job.getMetadata().getUid())).map(Event::getMessage);
    }
}
