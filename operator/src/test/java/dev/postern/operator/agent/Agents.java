package dev.postern.operator.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.Agent;
import dev.postern.crds.StationSpec;
import dev.postern.kit.Yaml;
import dev.postern.operator.cache.CachedFields;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;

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

    public static StationSpec station(String fields) {
        return KUBERNETES.convertValue(Yaml.parse(fields), StationSpec.class);
    }
}
