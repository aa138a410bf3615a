package dev.postern.operator.agent;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.ReconcileTrigger;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelectorBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Watches the Jobs, pods and Events of runs, and maps each change to the Agent that it concerns. */
final class AgentEventSources {
    private final ReconcileTrigger<Agent> queueTrigger = new ReconcileTrigger<>("queue");
    private final InformerStore<Job> jobs;
    private final InformerStore<Pod> pods;
    private final InformerStore<Event> jobWarnings = new InformerStore<>(CachedFields::event);
    private final InformerStore<Event> evictions = new InformerStore<>(CachedFields::event);

    AgentEventSources(Caches caches) {
        jobs = caches.jobs();
        pods = caches.pods();
    }

    InformerStore<Event> jobWarnings() {
        return jobWarnings;
    }

    /** A kubelet that evicts a pod does not update it until its logs are gone, so only the Event comes in time. */
    InformerStore<Event> evictions() {
        return evictions;
    }

    void wake(ResourceID agent) {
        queueTrigger.trigger(agent);
    }

    List<EventSource<?, Agent>> create(EventSourceContext<Agent> context) {
        return List.of(
                queueTrigger,
                new InformerEventSource<>(runObjects(Job.class, jobs), context),
                new InformerEventSource<>(runObjects(Pod.class, pods), context),
                new InformerEventSource<>(
                        events(Pod.class, pods, "reason", "Evicted")
                                .withName("evictions")
                                .withItemStore(evictions)
                                .build(),
                        context),
                new InformerEventSource<>(
                        events(Job.class, jobs, "type", "Warning")
                                .withName("job-warnings")
                                .withItemStore(jobWarnings)
                                .build(),
                        context));
    }

    private static <R extends HasMetadata> InformerEventSourceConfiguration<R> runObjects(
            Class<R> type, InformerStore<R> store) {
        SecondaryToPrimaryMapper<R> toAgent = AgentEventSources::agentOf;
        return InformerEventSourceConfiguration.from(type, Agent.class)
                .withLabelSelector(Caches.RUN_LABEL)
                .withItemStore(store)
                .withInformerListLimit(Caches.LIST_PAGE_SIZE)
                .withSecondaryToPrimaryMapper(toAgent)
                .build();
    }

    /** The Events that have this value in this field, and are about objects of this type. */
    private static <R extends HasMetadata> InformerEventSourceConfiguration.Builder<Event> events(
            Class<R> about, InformerStore<R> store, String field, String value) {
        SecondaryToPrimaryMapper<Event> toAgent = event -> store.find(
                        event.getMetadata().getNamespace(),
                        event.getInvolvedObject().getName())
                .map(AgentEventSources::agentOf)
                .orElse(Set.of());
        return InformerEventSourceConfiguration.from(Event.class, Agent.class)
                .withFieldSelector(new FieldSelectorBuilder()
                        .withField(field, value)
                        .withField("involvedObject.kind", HasMetadata.getKind(about))
                        .build())
                .withInformerListLimit(Caches.LIST_PAGE_SIZE)
                .withSecondaryToPrimaryMapper(toAgent)
                // This turns off the framework's index, which would keep every Event that outlives its subject.
                .withPrimaryToSecondaryMapper(_ -> Set.of());
    }

    private static Set<ResourceID> agentOf(HasMetadata runObject) {
        return Stream.ofNullable(runObject.getMetadata().getAnnotations().get(Labels.AGENT))
                .map(name -> new ResourceID(name, runObject.getMetadata().getNamespace()))
                .collect(toSet());
    }
}
