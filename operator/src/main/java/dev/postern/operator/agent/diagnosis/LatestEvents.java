package dev.postern.operator.agent.diagnosis;

import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The newest Event about each object, among those of one watch. A watch is used because in a burst hundreds of runs wait
 * at once, and to list one object's Events, the API server reads all Events of its namespace.
 */
public final class LatestEvents {
    private final Map<String, Event> bySubjectUid = new ConcurrentHashMap<>();

    public void eventChanged(Event event, boolean exists) {
        bySubjectUid.compute(Objects.toString(event.getInvolvedObject().getUid()), (_, known) -> {
            boolean isKnown = known != null
                    && known.getMetadata().getUid().equals(event.getMetadata().getUid());
            if (!exists) {
                return isKnown ? null : known;
            }
            return known == null || !Timestamps.created(event).isBefore(Timestamps.created(known)) ? event : known;
        });
    }

    public Optional<String> messageAbout(HasMetadata subject) {
        return Optional.ofNullable(bySubjectUid.get(subject.getMetadata().getUid()))
                .map(Event::getMessage);
    }
}
