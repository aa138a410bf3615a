package dev.postern.operator.agent.status;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.DeliveryStatus;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes every status that an Agent gets. */
public record StatusFactory(Clock clock) {
    /** How a server looks from behind the chart's NetworkPolicy, which some clusters enforce by silence and some by refusal. */
    private static final Pattern UNREACHABLE = Pattern.compile(
            "(?i)connect(ion)? timed out|Failed to connect to|Connection refused|ConnectException|got no answer");

    /** The Job and the pod are null if there is none, or none any more. */
    public AgentStatus next(Agent agent, @Nullable Job job, @Nullable PodState pod, RunState state) {
        Optional<AgentStatus> before = Optional.ofNullable(agent.getStatus());
        Optional<ObjectMeta> ofJob = Optional.ofNullable(job).map(Job::getMetadata);
        Optional<RunState.Ended> end = state instanceof RunState.Ended ended ? Optional.of(ended) : Optional.empty();
        Optional<Event.Delivery> delivery = end.map(RunState.Ended::delivery);
        Optional<String> jobName = ofJob.map(ObjectMeta::getName).or(() -> before.map(AgentStatus::jobName));
        AgentStatus.Phase phase = end.map(
                        ended -> ended.exitCode() == 0 ? AgentStatus.Phase.SUCCEEDED : AgentStatus.Phase.FAILED)
                .orElse(jobName.isEmpty() ? AgentStatus.Phase.PENDING : AgentStatus.Phase.RUNNING);
        Optional<String> branch =
                Optional.ofNullable(pod).flatMap(PodState::branch).or(() -> before.map(AgentStatus::branch));
        Long generation = agent.getMetadata().getGeneration();
        return new AgentStatus(
                phase,
                new Conditions(
                                before.map(AgentStatus::conditions).orElse(List.of()),
                                generation,
                                state.reason(),
                                message(state),
                                clock)
                        .of(phase == AgentStatus.Phase.SUCCEEDED, !phase.ended()),
                generation,
                jobName.map(_ -> agent.getSpec().stationRef()).orElse(null),
                jobName.orElse(null),
                pod == null
                        ? before.map(AgentStatus::podName).orElse(null)
                        : pod.pod().getMetadata().getName(),
                ofJob.map(metadata -> metadata.getAnnotations().get(Labels.DESTINATION_ANNOTATION))
                        .flatMap(json -> Json.parse(json, AgentStatus.Destination.class))
                        .or(() -> before.map(AgentStatus::destination))
                        .filter(_ -> !phase.ended())
                        .map(planned -> branch.map(planned::onBranch).orElse(planned))
                        .orElse(null),
                branch.orElse(null),
                ofJob.map(ObjectMeta::getCreationTimestamp)
                        .or(() -> before.map(AgentStatus::startedAt))
                        .orElse(null),
                end.map(_ -> Timestamps.format(clock.instant())).orElse(null),
                end.map(RunState.Ended::exitCode).orElse(null),
                end.map(RunState.Ended::output).orElse(null),
                phase == AgentStatus.Phase.FAILED ? words(state) : null,
                delivery.map(Event.Delivery::url).orElse(null),
                delivery.map(event -> delivery(event, agent, pod)).orElse(null),
                usage(end.map(RunState.Ended::usage).orElse(null)));
    }

    private static String words(RunState state) {
        boolean blocked = EnumSet.of(Reason.INIT_FAILED, Reason.AGENT_FAILED, Reason.DELIVERY_FAILED)
                        .contains(state.reason())
                && UNREACHABLE.matcher(state.message()).find();
        return Text.singleLine(state.message())
                + (blocked
                        ? "; if that server has a private address or a port other than 443, add it to the chart's networkPolicy.allow"
                        : "");
    }

    private static AgentStatus.@Nullable Usage usage(Event.@Nullable Usage event) {
        return event == null
                ? null
                : new AgentStatus.Usage(
                        event.inputTokens(),
                        event.outputTokens(),
                        event.cachedTokens(),
                        event.estimatedTokens(),
                        event.costUsd());
    }

    private static DeliveryStatus delivery(Event.Delivery event, Agent agent, @Nullable PodState pod) {
        String status = event.status().name().toLowerCase(Locale.ROOT);
        ChangeSummary change = event.change();
        DeliveryStatus.Undelivered undelivered = event.kept() == null ? null : undelivered(event.kept(), agent, pod);
        return change == null
                ? new DeliveryStatus(
                        status, event.reason(), null, null, null, null, null, event.uncommittedFiles(), undelivered)
                : new DeliveryStatus(
                        status,
                        event.reason(),
                        change.branch(),
                        change.commit(),
                        change.files(),
                        change.additions(),
                        change.deletions(),
                        event.uncommittedFiles(),
                        undelivered);
    }

    private static DeliveryStatus.Undelivered undelivered(KeptWork work, Agent agent, @Nullable PodState pod) {
        List<DeliveryStatus.OtherWork> others = work.others().stream()
                .map(other -> new DeliveryStatus.OtherWork(other.name(), other.commit()))
                .toList();
        return work.commit() == null || pod == null
                ? new DeliveryStatus.Undelivered(false, work.reason(), null, null, null, null, null, others)
                : new DeliveryStatus.Undelivered(
                        true,
                        work.reason(),
                        KeptWorkStore.secretName(agent),
                        pod.annotation(Labels.RECIPE),
                        work.start(),
                        work.commit(),
                        work.withoutEdits(),
                        others);
    }

    /** The verdict's words, and what a reader of {@code kubectl describe} must not miss. */
    private static String message(RunState state) {
        Event.Delivery delivery = state instanceof RunState.Ended ended ? ended.delivery() : null;
        StringBuilder message = new StringBuilder(words(state));
        if (delivery != null && delivery.uncommittedFiles() != null) {
            message.append("; files left uncommitted: ").append(delivery.uncommittedFiles());
        }
        if (delivery != null && delivery.kept() != null) {
            KeptWork kept = delivery.kept();
            message.append(kept.commit() == null ? "; undelivered work was not kept" : "; undelivered work was kept");
            if (!kept.others().isEmpty()) {
                message.append(": ")
                        .append(Text.shortList(
                                kept.others().stream().map(KeptWork.Other::name).toList()));
            }
            if (kept.commit() != null && kept.reason() != null) {
                message.append(" (").append(kept.reason()).append(")");
            }
        }
        return message.toString();
    }
}
