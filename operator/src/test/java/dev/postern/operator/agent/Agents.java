package dev.postern.operator.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.StationSpec;
import dev.postern.kit.Yaml;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.StatusFactory;
import dev.postern.operator.cache.CachedFields;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicInteger;

/** Agents of the Station {@code s}, as the cache would hold them. */
public final class Agents {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();

    private Agents() {}

    public static Agent named(String name, long createdAfterSeconds, String patch) {
        JsonNode agent = Yaml.parse(
                "{ metadata: { name: '%1$s', uid: '%1$s', namespace: ns, creationTimestamp: '%2$s' }, spec: { stationRef: s } }"
                        .formatted(name, START.plusSeconds(createdAfterSeconds)));
        return CachedFields.agent(KUBERNETES.convertValue(Yaml.patched(agent, Yaml.parse(patch)), Agent.class));
    }

    /** Counts the reads of the Agent's name and creation time, which any sorting or scanning needs. */
    public static Agent countingReads(Agent agent, AtomicInteger reads) {
        ObjectMeta metadata = new ObjectMeta() {
            @Override
            public String getName() {
                reads.incrementAndGet();
                return super.getName();
            }

            @Override
            public String getCreationTimestamp() {
                reads.incrementAndGet();
                return super.getCreationTimestamp();
            }
        };
        metadata.setName(agent.getMetadata().getName());
        metadata.setNamespace(agent.getMetadata().getNamespace());
        metadata.setUid(agent.getMetadata().getUid());
        metadata.setCreationTimestamp(agent.getMetadata().getCreationTimestamp());
        agent.setMetadata(metadata);
        return agent;
    }

    /** Gives the Agent a status that says that it has been waiting for this reason since {@link #START}. */
    public static Agent waitingFor(Agent agent, Reason reason) {
        agent.setStatus(new StatusFactory(Clock.fixed(START, ZoneOffset.UTC))
                .next(agent, null, null, new RunState.Waiting(reason, "waiting", null)));
        return agent;
    }

    public static StationSpec station(String fields) {
        return KUBERNETES.convertValue(Yaml.parse(fields), StationSpec.class);
    }
}
