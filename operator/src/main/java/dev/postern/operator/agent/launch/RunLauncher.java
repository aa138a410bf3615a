package dev.postern.operator.agent.launch;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.OperatorConfig;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.Inherited;
import dev.postern.crds.agent.RateLimitShare;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.admission.AdmissionQueue;
import dev.postern.operator.agent.diagnosis.QuotaRefusal;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.diagnosis.StartDiagnosis;
import dev.postern.operator.agent.diagnosis.StopRequest;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.budget.BudgetLedger;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.ratelimit.RateLimitQueue;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.Planner;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.plan.CourierPlan;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Creates an Agent's plan Secret and Job. The Job is named after the Agent, so launching an Agent twice starts one run. */
public final class RunLauncher {
    private static final Duration MIN_RETRY = Duration.ofSeconds(5);
    private static final Duration MAX_RETRY = Duration.ofMinutes(2);
    private static final Duration ARCHIVE_TIMEOUT = Duration.ofMinutes(10);

    /** One slot becomes free with time alone and no event: that of a pod on a lost node. */
    private static final Duration QUEUE_RECHECK = Duration.ofSeconds(30);

    private final KubernetesClient client;
    private final OperatorConfig config;
    private final AdmissionQueue queue;
    private final BudgetLedger ledger;
    private final RateLimitQueue rateLimits;
    private final Consumer<ResourceID> wake;
    private final RunArchive archive;
    private final InformerStore<AgentSpawner> spawners;
    private final Clock clock;
    private final SharedRequests requests;

    public sealed interface Result {}

    public record Launched(Job job) implements Result {}

    public record NotLaunched(RunState state) implements Result {}

    /** The Agent is behind others in its queue, and its status already says so. */
    public record StillQueued() implements Result {}

    /** This must be in the Agent's status before its run starts, because the earlier Agent may be deleted from then on. */
    public record Inherits(Inherited inherited) implements Result {}

    public RunLauncher(
            KubernetesClient client,
            OperatorConfig config,
            AdmissionQueue queue,
            BudgetLedger ledger,
            RateLimitQueue rateLimits,
            Consumer<ResourceID> wake,
            RunArchive archive,
            InformerStore<AgentSpawner> spawners,
            Clock clock) {
        this.spawners = spawners;
        this.client = client;
        this.config = config;
        this.queue = queue;
        this.ledger = ledger;
        this.rateLimits = rateLimits;
        this.wake = wake;
        this.archive = archive;
        this.clock = clock;
        this.requests = new SharedRequests(clock);
    }

    public void agentChanged(Agent agent, boolean exists) {
        requests.agentChanged(agent, exists);
    }

    public Result launch(Agent agent) {
        Optional<StopRequest> stop = StopRequest.of(agent);
        if (stop.isPresent()) {
            return new NotLaunched(stop.get().beforeStart());
        }
        if (agent.awaitsRelease()) {
            return waiting(
                    Reason.HELD,
                    "waiting for its "
                            + (AgentSource.of(agent) instanceof AgentSource.Campaign
                                    ? "campaign to give it a turn"
                                    : "spawner to record the Agent and release it"),
                    null);
        }
        if (queue.isQueuedBehindOthers(agent)) {
            return new StillQueued();
        }
        SharedRequests.Attempt attempt = requests.beginAttempt(agent);
        ReferenceResolver.Result resolved;
        try {
            resolved = new ReferenceResolver(
                            archive.withDeletedAgents(
                                    attempt.catalog(client), agent.getMetadata().getNamespace()),
                            config.defaultStation(),
                            clock.instant())
                    .resolve(agent);
        } catch (ArchiveReader.Unavailable e) {
            return waitForArchive(
                    agent,
                    "the earlier Agent is not in the cluster, and the archive cannot be asked for it: "
                            + e.getMessage());
        }
        return switch (resolved) {
            case ReferenceResolver.Found(RunRequest request) -> launch(request, attempt);
            case ReferenceResolver.Waiting(Reason reason, String message, Duration recheck) ->
                waiting(reason, message, recheck);
            case ReferenceResolver.Rejected(Reason reason, String message) -> failed(reason, message);
        };
    }

    private Result waitForArchive(Agent agent, String message) {
        Instant now = clock.instant();
        return Timestamps.waitingSince(agent, Reason.ARCHIVE_UNAVAILABLE, now)
                        .plus(ARCHIVE_TIMEOUT)
                        .isAfter(now)
                ? waiting(Reason.ARCHIVE_UNAVAILABLE, message, MIN_RETRY)
                : failed(Reason.ARCHIVE_UNAVAILABLE, message);
    }

    /** The run is validated first, so that one which would be refused neither queues nor replaces another. */
    private Result launch(RunRequest request, SharedRequests.Attempt attempt) {
        Agent agent = request.agent();
        if (request.inherited() != null
                && (agent.getStatus() == null || agent.getStatus().inherited() == null)) {
            return new Inherits(request.inherited());
        }
        try {
            String namespace = agent.getMetadata().getNamespace();
            List<AgentBudget> budgets = BudgetedRun.covering(request, attempt.budgets(client), attempt.catalog(client));
            Planner planner = new Planner(config.pods()).beside(spawners.inNamespace(namespace));
            BudgetedRun budgeted = Rejection.insteadOfCrash(() -> BudgetedRun.validate(planner, request, budgets));
            InputConfigMaps.check(budgeted.run().inputs(), new ClusterCatalog(client, namespace));
            // The archive must store the new run before its courier can download the work.
            Optional<String> problem = Optional.ofNullable(budgeted.run().keptWork())
                    .map(CourierPlan.FromKeptWork::archivedRun)
                    .flatMap(_ -> archive.problem());
            if (problem.isPresent()) {
                queue.release(agent);
                return waitForArchive(
                        agent, "the kept work is in the archive, which is down or full: " + problem.get());
            }
            return admit(request, budgeted, attempt);
        } catch (Rejection rejection) {
            return failed(rejection.reason(), rejection.explanation());
        }
    }

    /**
     * A run without room in a budget replaces no other, and one that is queued holds no reservation. One that waits for a rate limit keeps its
     * slot, or the whole queue would move back and forth between the two waits.
     */
    private Result admit(RunRequest request, BudgetedRun budgeted, SharedRequests.Attempt attempt) throws Rejection {
        Agent agent = request.agent();
        Optional<String> noRoom = ledger.check(budgeted.demand());
        if (noRoom.isEmpty() && !queue.admit(agent, request.stationName(), request.station())) {
            return enqueue(request);
        }
        Optional<RateLimitShare> share = config.rateLimits() == null || noRoom.isPresent()
                ? Optional.empty()
                : RateLimitShares.of(request, budgeted.run(), client, attempt);
        ResourceID id = ResourceID.fromResource(agent);
        Optional<RateLimitQueue.Wait> wait =
                share.flatMap(wanted -> rateLimits.reserve(agent, wanted, () -> wake.accept(id)));
        if (wait.isPresent()) {
            return waiting(
                    Reason.WAITING_FOR_RATE_LIMIT,
                    "waiting to stay within GitHub's rate limits, which all runs with this credential share",
                    wait.get().recheck());
        }
        noRoom = noRoom.or(() -> ledger.reserve(budgeted.demand()));
        if (noRoom.isPresent()) {
            queue.release(agent);
            rateLimits.release(agent);
            return waiting(Reason.WAITING_FOR_BUDGET, noRoom.get(), null);
        }
        RunManifests manifests = Rejection.insteadOfCrash(
                () -> RunManifests.of(budgeted.run().withArchive(archive.grant().orElse(null))));
        share.ifPresent(taken ->
                manifests.job().getMetadata().getAnnotations().put(Labels.RATE_LIMIT_ANNOTATION, Json.write(taken)));
        Result result = create(agent, manifests, attempt);
        if (result instanceof Launched(Job job)) {
            archive.launched(request, budgeted.run(), job);
        } else {
            ledger.release(budgeted.demand());
            rateLimits.release(agent);
        }
        return result;
    }

    /** The message gives neither the position nor the limit, since each change would be a write to every queued Agent. */
    private Result enqueue(RunRequest request) {
        queue.toReplaceFor(request.agent(), request.station())
                .forEach(older ->
                        new AgentAnnotations(client).set(older, Labels.REPLACED_BY_ANNOTATION, request.name()));
        String cause = request.station().concurrencyPolicy() == StationSpec.ConcurrencyPolicy.REPLACE
                ? "where an older run must stop first"
                : "which has reached its concurrency limit";
        // Only the first in the queue needs the timer. Writing the status causes another reconcile, which tells whether
        // this Agent is.
        return waiting(
                Reason.QUEUED,
                "waiting for its turn on the Station " + request.stationName() + ", " + cause,
                request.agent().hasReason(Reason.QUEUED) ? QUEUE_RECHECK : null);
    }

    private Result create(Agent agent, RunManifests manifests, SharedRequests.Attempt attempt) {
        try {
            applyNetworkPolicy(agent.getMetadata().getNamespace(), attempt);
            OptimisticWrites.create(client, manifests.plan());
            Job job = OptimisticWrites.create(client, manifests.job())
                    .map(RunLauncher::jobWith)
                    .orElseGet(() -> client.resource(manifests.job()).get());
            return job != null && job.hasOwnerReferenceFor(agent)
                    ? new Launched(job)
                    : retryLater(
                            agent,
                            Reason.JOB_NAME_TAKEN,
                            "the Job " + ObjectNames.job(agent)
                                    + " already exists and belongs to something else; delete it, or use another name for the Agent");
        } catch (KubernetesClientException e) {
            return switch (LaunchFailure.of(e)) {
                case PERMANENT ->
                    failed(
                            Reason.INVALID_JOB,
                            "the API server rejected the run as invalid: "
                                    + e.getStatus().getMessage() + "; correct the Station's template");
                case WAITING -> refused(agent, e.getStatus().getMessage());
                case TRANSIENT -> throw e;
            };
        }
    }

    private static Job jobWith(ObjectMeta metadata) {
        Job job = new Job();
        job.setMetadata(metadata);
        return job;
    }

    private Result refused(Agent agent, String cause) {
        return QuotaRefusal.isExhausted(cause)
                ? retryLater(agent, Reason.QUOTA_EXHAUSTED, QuotaRefusal.waitingMessage(cause))
                : retryLater(
                        agent,
                        Reason.JOB_NOT_CREATED,
                        "the API server refused to create the run: " + QuotaRefusal.withoutVolatileParts(cause));
    }

    /** Only an exhausted quota is waited for without a time limit. The pauses grow, since thousands of Agents may be waiting. */
    private Result retryLater(Agent agent, Reason reason, String message) {
        queue.release(agent);
        Instant now = clock.instant();
        Duration waited = Duration.between(Timestamps.waitingSince(agent, reason, now), now);
        Duration left = reason == Reason.QUOTA_EXHAUSTED ? MAX_RETRY : StartDiagnosis.PENDING_TIMEOUT.minus(waited);
        return left.isPositive()
                ? waiting(
                        reason,
                        message,
                        Collections.min(List.of(MIN_RETRY.plus(waited.dividedBy(10)), MAX_RETRY, left)))
                : failed(reason, message);
    }

    /** It is applied again for new Agents, so that no run starts in a namespace whose policy was deleted or edited. */
    private void applyNetworkPolicy(String namespace, SharedRequests.Attempt attempt) {
        if (config.networkPolicy() == null) {
            return;
        }
        String name = config.release() + "-runs";
        NetworkPolicy policy = new NetworkPolicyBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(namespace)
                .endMetadata()
                .withSpec(config.networkPolicy())
                .build();
        attempt.share(
                NetworkPolicy.class,
                name,
                () -> client.resource(policy)
                        .fieldManager("postern")
                        .forceConflicts()
                        .serverSideApply());
    }

    private static Result waiting(Reason reason, String message, @Nullable Duration recheck) {
        return new NotLaunched(new RunState.Waiting(reason, message, recheck));
    }

    private static Result failed(Reason reason, String message) {
        return new NotLaunched(RunState.Ended.failed(reason, message));
    }
}
