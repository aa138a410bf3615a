package dev.postern.operator.agent.status;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.crds.agent.DeliveryStatusBuilder;
import dev.postern.crds.agent.RateLimitShare;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.plan.ForgeWrites;
import dev.postern.planner.request.KeptWorkStatus;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.CloneReport;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds an Agent's status from the state of its run. */
public record StatusFactory(Clock clock) {
    /** How a server looks from behind the chart's NetworkPolicy, which some clusters enforce by silence and some by refusal. */
    private static final Pattern UNREACHABLE = Pattern.compile(
            "(?i)connect(ion)? timed out|Failed to connect to|Connection refused|ConnectException|got no answer");

    private static final Set<Reason> MAY_BE_UNREACHABLE =
            EnumSet.of(Reason.INIT_FAILED, Reason.AGENT_FAILED, Reason.DELIVERY_FAILED);

    /** With one of these reasons, a run is still Pending although it has a Job. */
    private static final Set<Reason> PENDING_WITH_JOB =
            EnumSet.of(Reason.QUOTA_EXHAUSTED, Reason.QUOTA_MISMATCH, Reason.JOB_SUSPENDED);

    private static final Set<Reason> MAY_NEED_A_HOST =
            EnumSet.of(Reason.SETUP_FAILED, Reason.AGENT_FAILED, Reason.CHECKS_FAILED);

    /** The Job and the pod are null if they do not exist yet, or no longer do. The status keeps what it said about them. */
    public AgentStatus next(Agent agent, @Nullable Job job, @Nullable PodState pod, RunState state) {
        AgentStatus before = requireNonNullElse(
                agent.getStatus(), AgentStatusBuilder.builder().build());
        Optional<CloneReport> clone = Optional.ofNullable(pod).flatMap(PodState::cloneReport);
        HasMetadata podOrJob = pod == null ? job : pod.pod();
        AgentStatusBuilder status = AgentStatusBuilder.builder()
                .observedGeneration(agent.getMetadata().getGeneration())
                .inherited(before.inherited())
                .rateLimit(annotation(Labels.RATE_LIMIT_ANNOTATION, job)
                        .flatMap(json -> Json.parse(json, RateLimitShare.class))
                        .orElse(before.rateLimit()))
                .jobName(job == null ? before.jobName() : job.getMetadata().getName())
                .startedAt(job == null ? before.startedAt() : job.getMetadata().getCreationTimestamp())
                .podName(pod == null ? before.podName() : pod.name())
                .repositoryId(clone.map(CloneReport::repositoryId).orElse(before.repositoryId()))
                .branch(clone.map(CloneReport::head).orElse(before.branch()))
                .station(annotation(Labels.STATION, podOrJob).orElse(before.station()))
                .recipe(annotation(Labels.RECIPE, podOrJob).orElse(before.recipe()));
        boolean hasJob = status.jobName() != null;
        switch (state) {
            case RunState.Waiting _ ->
                status.phase(
                                hasJob && !PENDING_WITH_JOB.contains(state.reason())
                                        ? AgentStatus.Phase.RUNNING
                                        : AgentStatus.Phase.PENDING)
                        .destination(destination(before, job, status.branch(), clone));
            case RunState.Ended ended -> addResult(status, ended, agent);
        }
        return status.conditions(conditions(agent, status.phase(), state)).build();
    }

    private static Optional<String> annotation(String key, @Nullable HasMetadata object) {
        return Optional.ofNullable(object)
                .map(found -> found.getMetadata().getAnnotations().get(key));
    }

    private void addResult(AgentStatusBuilder status, RunState.Ended ended, Agent agent) {
        boolean succeeded = ended.exitCode() == 0;
        status.phase(succeeded ? AgentStatus.Phase.SUCCEEDED : AgentStatus.Phase.FAILED)
                .completedAt(Timestamps.format(clock.instant()))
                .exitCode(ended.exitCode())
                .output(ended.output())
                .failureReason(succeeded ? null : explanation(ended))
                .report(report(ended.report()))
                .usage(usage(ended.gateway().usage()))
                .usageIncomplete(ended.gateway().incomplete())
                .network(network(ended.gateway().network()));
        if (status.rateLimit() != null && !mayHavePushed(ended.delivery())) {
            status.rateLimit(new RateLimitShare(
                    status.rateLimit().credential(),
                    ForgeWrites.withoutPush(AgentSource.of(agent) instanceof AgentSource.Issue)));
        }
        if (ended.delivery() != null) {
            status.prUrl(ended.delivery().url())
                    .delivery(delivery(ended.delivery(), agent, status.recipe()))
                    .rounds(ended.delivery().rounds())
                    .checks(ended.delivery().checks().stream()
                            .map(check -> new AgentStatus.Check(check.name(), check.passed(), check.seconds()))
                            .toList());
        }
    }

    private static boolean mayHavePushed(Event.@Nullable Delivery delivery) {
        return delivery != null
                && switch (delivery.status()) {
                    case OPENED -> true;
                    case HELD, SKIPPED -> false;
                    case FAILED ->
                        delivery.cause() != Event.Delivery.Cause.POLICY
                                && delivery.cause() != Event.Delivery.Cause.CHECKS;
                };
    }

    /**
     * For an Agent, a new reason also moves lastTransitionTime. The time limit of each wait counts from there, and no
     * other stored field would carry it across a restart of the operator.
     */
    private List<Condition> conditions(Agent agent, AgentStatus.Phase phase, RunState state) {
        List<Condition> before =
                agent.hasReason(state.reason()) ? agent.getStatus().conditions() : List.of();
        return new Conditions(
                        before, agent.getMetadata().getGeneration(), state.reason(), conditionMessage(state), clock)
                .of(phase == AgentStatus.Phase.SUCCEEDED, !phase.ended());
    }

    /** Init looks up the default branch. Its answer is kept, because that branch may change before the run ends. */
    private static AgentStatus.@Nullable Destination destination(
            AgentStatus before, @Nullable Job job, @Nullable String branch, Optional<CloneReport> clone) {
        AgentStatus.Destination planned = annotation(Labels.DESTINATION_ANNOTATION, job)
                .flatMap(json -> Json.parse(json, AgentStatus.Destination.class))
                .orElse(before.destination());
        if (planned == null) {
            return null;
        }
        String base = clone.map(CloneReport::base)
                .orElse(requireNonNullElse(before.destination(), planned).base());
        return new AgentStatus.Destination(
                planned.repository(), planned.source(), requireNonNullElse(branch, planned.branch()), base);
    }

    private static String explanation(RunState state) {
        boolean blocked = MAY_BE_UNREACHABLE.contains(state.reason())
                && UNREACHABLE.matcher(state.message()).find();
        return Text.singleLine(state.message())
                + (blocked
                        ? "; if that server has a private address or a port other than 443, add it to the chart's networkPolicy.allow"
                        : "");
    }

    private static @Nullable AgentReport report(Event.@Nullable Report event) {
        return event == null
                ? null
                : new AgentReport(
                        event.summary(),
                        event.reply().text(),
                        event.reply().question(),
                        event.reply().answers());
    }

    private static AgentStatus.@Nullable Usage usage(Event.@Nullable Usage event) {
        return event == null
                ? null
                : new AgentStatus.Usage(
                        event.inputTokens(),
                        event.outputTokens(),
                        event.cachedTokens(),
                        event.estimatedTokens(),
                        event.cacheWriteTokens(),
                        event.costUsd(),
                        event.unpricedModels());
    }

    private static AgentStatus.@Nullable Network network(Event.@Nullable Network event) {
        return event == null || event.equals(Event.Network.NONE)
                ? null
                : new AgentStatus.Network(
                        hosts(event.reached()),
                        hosts(event.refused()),
                        event.unlisted() == 0 ? null : event.unlisted());
    }

    private static List<AgentStatus.Host> hosts(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(host -> new AgentStatus.Host(host.getKey(), host.getValue()))
                .toList();
    }

    private static DeliveryStatus delivery(Event.Delivery event, Agent agent, @Nullable String recipe) {
        DeliveryStatusBuilder status = DeliveryStatusBuilder.builder()
                .status(event.status().name().toLowerCase(Locale.ROOT))
                .reason(event.reason())
                .uncommittedFiles(event.uncommittedFiles())
                .undelivered(
                        event.kept() == null
                                ? null
                                : KeptWorkStatus.of(event.kept(), recipe, KeptWorkStore.secretName(agent)));
        ChangeSummary change = event.change();
        if (change != null) {
            status.files(change.files()).additions(change.additions()).deletions(change.deletions());
        }
        if (change != null && event.status() != Event.Delivery.Outcome.HELD) {
            status.branch(change.branch()).commit(change.commit());
        }
        return status.build();
    }

    private static String conditionMessage(RunState state) {
        return explanation(state)
                + (state instanceof RunState.Ended ended
                        ? aboutRefusedHosts(ended) + aboutUndeliveredWork(ended.delivery())
                        : "");
    }

    private static String aboutRefusedHosts(RunState.Ended ended) {
        Event.Network network = ended.gateway().network();
        if (!MAY_NEED_A_HOST.contains(ended.reason())
                || network == null
                || network.refused().isEmpty()) {
            return "";
        }
        return "; the proxy refused "
                + Text.shortList(List.copyOf(network.refused().keySet()))
                + ", which the recipe's network.allow can allow";
    }

    private static String aboutUndeliveredWork(Event.@Nullable Delivery delivery) {
        if (delivery == null) {
            return "";
        }
        StringBuilder message = new StringBuilder();
        if (delivery.uncommittedFiles() != null) {
            message.append("; files left uncommitted: ").append(delivery.uncommittedFiles());
        }
        KeptWork kept = delivery.kept();
        if (kept != null && delivery.status() != Event.Delivery.Outcome.HELD) {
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
