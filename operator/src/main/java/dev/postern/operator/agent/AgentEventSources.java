package dev.postern.operator.agent;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Agent;
import dev.postern.crds.Labels;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelectorBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Which changes in the cluster concern which Agents. */
final class AgentEventSources {
    static final String RUN_OBJECTS = Labels.COMPONENT + "=" + Labels.COMPONENT_JOB;

    private AgentEventSources() {}

    static <R extends HasMetadata> EventSource<R, Agent> runObjects(
            Class<R> type, InformerStore<R> store, EventSourceContext<Agent> context) {
        SecondaryToPrimaryMapper<R> itsAgent = AgentEventSources::agentOf;
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, Agent.class)
                        .withLabelSelector(RUN_OBJECTS)
                        .withItemStore(store)
                        .withInformerListLimit(Caches.PAGE)
                        .withSecondaryToPrimaryMapper(itsAgent)
                        .build(),
                context);
    }

    /** A kubelet that evicts a pod changes nothing in it until its containers and their logs are gone. Only this Event comes in time. */
    static EventSource<Event, Agent> evictions(InformerStore<Pod> pods, EventSourceContext<Agent> context) {
        SecondaryToPrimaryMapper<Event> itsAgent = event -> pods.find(
                        event.getMetadata().getNamespace(),
                        event.getInvolvedObject().getName())
                .map(AgentEventSources::agentOf)
                .orElse(Set.of());
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Event.class, Agent.class)
                        .withFieldSelector(new FieldSelectorBuilder()
                                .withField("reason", "Evicted")
                                .withField("involvedObject.kind", "Pod")
                                .build())
                        .withInformerListLimit(Caches.PAGE)
                        .withSecondaryToPrimaryMapper(itsAgent)
                        .build(),
                context);
    }

    private static Set<ResourceID> agentOf(HasMetadata runObject) {
        return Stream.ofNullable(runObject.getMetadata().getAnnotations().get(Labels.AGENT))
                .map(name -> new ResourceID(name, runObject.getMetadata().getNamespace()))
                .collect(toSet());
    }

    /** Any Station or recipe may be the one that an Agent without a Job waits for, or may stop blocking it. */
    static <R extends HasMetadata> EventSource<R, Agent> references(Class<R> type, EventSourceContext<Agent> context) {
        SecondaryToPrimaryMapper<R> pendingAgents = resource -> context.getPrimaryCache()
                .list(resource.getMetadata().getNamespace(), agent -> !agent.hasStarted() && !agent.hasEnded())
                .map(ResourceID::fromResource)
                .collect(toSet());
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, Agent.class)
                        .withOnUpdateFilter((after, before) -> !after.getMetadata()
                                        .getUid()
                                        .equals(before.getMetadata().getUid())
                                || !Objects.equals(
                                        after.getMetadata().getGeneration(),
                                        before.getMetadata().getGeneration()))
                        .withSecondaryToPrimaryMapper(pendingAgents)
                        .build(),
                context);
    }
}
