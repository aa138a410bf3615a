package dev.postern.operator.agent;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.DeliveryStatus;
import dev.postern.operator.Conditions;
import dev.postern.operator.render.Names;
import dev.postern.protocol.Change;
import dev.postern.protocol.Event;
import dev.postern.protocol.Json;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Text;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes every status that an Agent gets. */
record Statuses(Clock clock) {
    /** How a server looks from behind the chart's NetworkPolicy, which some clusters enforce by silence and some by refusal. */
    private static final Pattern UNREACHABLE = Pattern.compile(
            "(?i)connect(ion)? timed out|Failed to connect to|Connection refused|ConnectException|got no answer");

    /** The Job and the pod are null if there is none, or none any more. */
    AgentStatus next(Agent agent, @Nullable Job job, @Nullable PodState pod, Verdict verdict) {
        Optional<AgentStatus> before = Optional.ofNullable(agent.getStatus());
        Optional<ObjectMeta> ofJob = Optional.ofNullable(job).map(Job::getMetadata);
        Optional<Verdict.Ended> end = verdict instanceof Verdict.Ended ended ? Optional.of(ended) : Optional.empty();
        Optional<Event.Delivery> delivery = end.map(Verdict.Ended::delivery);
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
                                verdict.reason(),
                                message(verdict),
                                clock)
                        .of(phase == AgentStatus.Phase.SUCCEEDED, !phase.ended()),
                generation,
                jobName.map(_ -> agent.getSpec().stationRef()).orElse(null),
                jobName.orElse(null),
                pod == null
                        ? before.map(AgentStatus::podName).orElse(null)
                        : pod.pod().getMetadata().getName(),
                ofJob.map(metadata -> metadata.getAnnotations().get(Names.DESTINATION_ANNOTATION))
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
                end.map(Verdict.Ended::exitCode).orElse(null),
                end.map(Verdict.Ended::output).orElse(null),
                phase == AgentStatus.Phase.FAILED ? words(verdict) : null,
                delivery.map(Event.Delivery::url).orElse(null),
                delivery.map(event -> delivery(event, agent, pod)).orElse(null),
                usage(end.map(Verdict.Ended::usage).orElse(null)));
    }

    private static String words(Verdict verdict) {
        boolean blocked = verdict.reason().matches("(Init|Agent|Delivery)Failed")
                && UNREACHABLE.matcher(verdict.message()).find();
        return Text.reason(verdict.message())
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
        Change change = event.change();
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
                        pod.annotation(Names.RECIPE_KEY),
                        work.start(),
                        work.commit(),
                        work.withoutEdits(),
                        others);
    }

    /** The verdict's words, and what a reader of {@code kubectl describe} must not miss. */
    private static String message(Verdict verdict) {
        Event.Delivery delivery = verdict instanceof Verdict.Ended ended ? ended.delivery() : null;
        StringBuilder message = new StringBuilder(words(verdict));
        if (delivery != null && delivery.uncommittedFiles() != null) {
            message.append("; files left uncommitted: ").append(delivery.uncommittedFiles());
        }
        if (delivery != null && delivery.kept() != null) {
            KeptWork kept = delivery.kept();
            message.append(kept.commit() == null ? "; undelivered work was not kept" : "; undelivered work was kept");
            if (!kept.others().isEmpty()) {
                message.append(": ")
                        .append(Text.list(
                                kept.others().stream().map(KeptWork.Other::name).toList()));
            }
            if (kept.commit() != null && kept.reason() != null) {
                message.append(" (").append(kept.reason()).append(")");
            }
        }
        return message.toString();
    }
}
