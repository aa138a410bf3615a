package dev.postern.client.archive;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.crds.agent.DeliveryStatusBuilder;
import dev.postern.crds.agent.DeliveryStatusUndeliveredBuilder;
import dev.postern.planner.request.KeptWorkStatus;
import dev.postern.protocol.archive.RunRecord;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;

/** Turns a record back into an Agent that has ended, so that the same code can handle live and deleted Agents. */
public final class ArchivedAgents {
    private static final ResourceSerialization KUBERNETES = new ResourceSerialization();

    private ArchivedAgents() {}

    /** Its status describes the work that the archive has, since the Secret was deleted with the Agent. */
    public static Agent of(RunRecord record) {
        Agent agent = KUBERNETES.unmarshal(record.agent().toString(), Agent.class);
        AgentStatus status = requireNonNullElse(
                agent.getStatus(), AgentStatusBuilder.builder().build());
        if (!status.phase().ended()) {
            String cause = "the Agent was deleted before its run ended";
            status = status.with()
                    .phase(AgentStatus.Phase.FAILED)
                    .failureReason(cause)
                    .exitCode(1)
                    .completedAt(record.summary().endedAt())
                    .conditions(List.of(
                            new Condition(record.summary().endedAt(), cause, null, "Deleted", "False", "Ready")))
                    .build();
        }
        agent.setStatus(withWorkOf(record, status));
        return agent;
    }

    /** Returns the live Agent, with the work that the archive has if the operator knew of none when the run ended. */
    static Agent withArchivedWork(Agent live, ArchiveReader archive) {
        DeliveryStatus delivery = live.hasEnded() ? live.getStatus().delivery() : null;
        if (delivery == null
                || delivery.undelivered() == null
                || delivery.undelivered().kept()) {
            return live;
        }
        try {
            return archive.find(live.getMetadata().getUid())
                    .filter(record -> record.work() != null)
                    .map(record -> {
                        Agent copy = KUBERNETES.clone(live);
                        copy.setStatus(withWorkOf(record, live.getStatus()));
                        return copy;
                    })
                    .orElse(live);
        } catch (ArchiveReader.Unavailable _) {
            return live;
        }
    }

    private static AgentStatus withWorkOf(RunRecord record, AgentStatus status) {
        DeliveryStatus delivery = requireNonNullElse(
                status.delivery(),
                DeliveryStatusBuilder.builder().status("skipped").build());
        if (record.work() == null) {
            return status.holdsKeptWork()
                    ? status.withDelivery(delivery.withUndelivered(DeliveryStatusUndeliveredBuilder.builder()
                            .reason("the archive does not have it: " + String.join("; ", record.missing()))
                            .build()))
                    : status;
        }
        return status.withDelivery(delivery.withUndelivered(KeptWorkStatus.of(
                record.work().description().inArchive(), record.summary().recipe(), null)));
    }
}
