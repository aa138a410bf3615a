package dev.postern.operator.agent;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Station;
import dev.postern.operator.render.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.stream.Stream;

/** Which changes in the cluster concern which Agents. */
final class AgentEvents {
    private AgentEvents() {}

    static List<EventSource<?, Agent>> sources(EventSourceContext<Agent> context) {
        return List.of(
                runObjects(Job.class, context),
                runObjects(Pod.class, context),
                references(Station.class, context),
                references(AgentDefinition.class, context));
    }

    private static <R extends HasMetadata> EventSource<R, Agent> runObjects(
            Class<R> type, EventSourceContext<Agent> context) {
        SecondaryToPrimaryMapper<R> itsAgent = resource -> Stream.ofNullable(
                        resource.getMetadata().getAnnotations().get(Names.AGENT_KEY))
                .map(name -> new ResourceID(name, resource.getMetadata().getNamespace()))
                .collect(toSet());
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, Agent.class)
                        .withLabelSelector(Names.COMPONENT_LABEL + "=" + Names.COMPONENT)
                        .withSecondaryToPrimaryMapper(itsAgent)
                        .build(),
                context);
    }

    /** Any Station or recipe may be the one that an Agent without a Job waits for, or may stop blocking it. */
    private static <R extends HasMetadata> EventSource<R, Agent> references(
            Class<R> type, EventSourceContext<Agent> context) {
        SecondaryToPrimaryMapper<R> pendingAgents = resource -> context.getPrimaryCache()
                .list(
                        resource.getMetadata().getNamespace(),
                        agent -> agent.getStatus() == null || agent.getStatus().phase() == AgentStatus.Phase.PENDING)
                .map(ResourceID::fromResource)
                .collect(toSet());
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, Agent.class)
                        .withSecondaryToPrimaryMapper(pendingAgents)
                        .build(),
                context);
    }
}
