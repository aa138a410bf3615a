package dev.postern.client.serialization;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.FieldFault;
import dev.postern.crds.ReadyStatus;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetSpec;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignSpec;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** The serialization for every client that reads Postern's kinds. An invalid field becomes that object's {@link FieldFault}. */
public final class ResourceSerialization extends KubernetesSerialization {
    /** The placeholders stand in for required fields that cannot be read. No object can have the name "-". */
    private static final List<ResourceDeserializer<?, ?, ?>> KINDS = List.of(
            new ResourceDeserializer<>(Agent::new, AgentSpec.class, AgentStatus.class, Map.of("stationRef", "-")),
            new ResourceDeserializer<>(AgentDefinition::new, Recipe.class, ReadyStatus.class, Map.of("prompt", "-")),
            new ResourceDeserializer<>(
                    AgentSpawner::new, SpawnerSpec.class, SpawnerStatus.class, Map.of("stationRef", "-")),
            new ResourceDeserializer<>(
                    AgentCampaign::new,
                    CampaignSpec.class,
                    CampaignStatus.class,
                    Map.of("stationRef", "-", "repos", Map.of())),
            new ResourceDeserializer<>(AgentBudget::new, BudgetSpec.class, BudgetStatus.class, Map.of("maxCostUsd", 0)),
            new ResourceDeserializer<>(
                    Station::new, StationSpec.class, ReadyStatus.class, Map.of("template", Map.of())));

    /** Those that a watch can send. The client would otherwise load a thousand classes, to know every kind of Kubernetes. */
    private static final List<Class<? extends KubernetesResource>> BUILT_IN_KINDS =
            List.of(Event.class, Job.class, Lease.class, Pod.class, Status.class);

    /** Postern never reads {@code fieldsV1}, which on an object of any kind can be nested deeply enough to overflow the stack. */
    @JsonIgnoreProperties("fieldsV1")
    private interface WithoutFieldSet {}

    /** Postern never reads the spec of a watched Job, and in a burst, binding it is a tenth of the operator's work. */
    @JsonIgnoreProperties("spec")
    private interface WithoutSpec {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record TypedEvent<T>(String type, T object) {}

    private final ObjectReader watchReader;

    public ResourceSerialization() {
        this(mapper());
    }

    private ResourceSerialization(ObjectMapper mapper) {
        super(mapper, false);
        watchReader = mapper.copy().addMixIn(Job.class, WithoutSpec.class).reader();
        KINDS.forEach(kind -> registerKubernetesResource(kind.handledType()));
        BUILT_IN_KINDS.forEach(this::registerKubernetesResource);
    }

    /** One object that exceeds the parser's limits would fail a whole list, so {@link BoundedReader} applies limits to each object instead. */
    private static ObjectMapper mapper() {
        JsonFactory json = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
        SimpleModule kinds = new SimpleModule();
        KINDS.forEach(kind -> kind.addTo(kinds));
        return new ObjectMapper(json).registerModule(kinds).addMixIn(ManagedFieldsEntry.class, WithoutFieldSet.class);
    }

    @Override
    public <T> T unmarshal(String text, Class<T> type) {
        // When it watches without a WebSocket, the client pads non-ASCII text with NULs, which are never valid in JSON.
        return type == WatchEvent.class ? type.cast(watchEvent(text.replace("\0", ""))) : super.unmarshal(text, type);
    }

    /** This reads the kind first, which stops at that field. The client would build a tree of the whole object to find it. */
    private WatchEvent watchEvent(String text) {
        try {
            Class<? extends KubernetesResource> kind = getRegisteredKubernetesResource(
                    watchReader.at("/object/apiVersion").readTree(text).asText(),
                    watchReader.at("/object/kind").readTree(text).asText());
            if (kind == null) {
                return super.unmarshal(text, WatchEvent.class);
            }
            TypedEvent<? extends KubernetesResource> event = watchReader
                    .forType(constructParametricType(TypedEvent.class, kind))
                    .readValue(text);
            return new WatchEvent(event.object(), event.type());
        } catch (JsonProcessingException e) {
            throw KubernetesClientException.launderThrowable(e);
        }
    }

    /** The operator SDK passes a clone to each reconciler. The clone lacks the invalid field, so the fault must be copied. */
    @Override
    public <T> T clone(T resource) {
        T copy = super.clone(resource);
        if (resource instanceof CheckedResource<?, ?> from && copy instanceof CheckedResource<?, ?> to) {
            from.fault().ifPresent(to::markFaulty);
        }
        return copy;
    }
}
