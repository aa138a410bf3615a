package dev.postern.operator.agent.launch;

import static dev.postern.operator.agent.launch.LaunchResult.failed;
import static dev.postern.operator.agent.launch.LaunchResult.waiting;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.OperatorConfig;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.RateLimitShare;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.admission.AdmissionQueue;
import dev.postern.operator.agent.diagnosis.StopRequest;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.budget.BudgetLedger;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.ratelimit.RateLimitQueue;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.planner.Planner;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.plan.CourierPlan;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes an Agent from its spec to its Job. It resolves and validates the run, and then waits until its budgets, its Station
 * and its credential's rate limits all have room for it.
 */
public final class RunLauncher {
    private static final Duration ARCHIVE_RECHECK = Duration.ofSeconds(5);
    private static final Duration ARCHIVE_TIMEOUT = Duration.ofMinutes(10);

    /** The slot of a pod on a lost node becomes free after a time, and no event reports that. */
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
    private final JobCreator jobCreator;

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
        this.client = client;
        this.config = config;
        this.queue = queue;
        this.ledger = ledger;
        this.rateLimits = rateLimits;
        this.wake = wake;
        this.archive = archive;
        this.spawners = spawners;
        this.clock = clock;
        this.jobCreator = new JobCreator(client, config, clock);
        this.requests = new SharedRequests(clock);
    }

    public void agentChanged(Agent agent, boolean exists) {
        requests.agentChanged(agent, exists);
    }

    public LaunchResult launch(Agent agent) {
        Optional<StopRequest> stop = StopRequest.of(agent);
        if (stop.isPresent()) {
            return new LaunchResult.NotLaunched(stop.get().beforeStart());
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
            return new LaunchResult.StillQueued();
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
                giveUpTurnAndWait(agent, reason, message, recheck);
            case ReferenceResolver.Rejected(Reason reason, String message) -> failed(reason, message);
        };
    }

    private LaunchResult waitForArchive(Agent agent, String message) {
        Instant now = clock.instant();
        return Timestamps.waitingSince(agent, Reason.ARCHIVE_UNAVAILABLE, now)
                        .plus(ARCHIVE_TIMEOUT)
                        .isAfter(now)
                ? giveUpTurnAndWait(agent, Reason.ARCHIVE_UNAVAILABLE, message, ARCHIVE_RECHECK)
                : failed(Reason.ARCHIVE_UNAVAILABLE, message);
    }

    /** The run is validated first, so that one which would be refused neither queues nor replaces another. */
    private LaunchResult launch(RunRequest request, SharedRequests.Attempt attempt) {
        Agent agent = request.agent();
        if (request.inherited() != null
                && (agent.getStatus() == null || agent.getStatus().inherited() == null)) {
            return new LaunchResult.Inherits(request.inherited());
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
                return waitForArchive(
                        agent, "the kept work is in the archive, which is down or full: " + problem.get());
            }
            return admit(request, budgeted, attempt);
        } catch (Rejection rejection) {
            return failed(rejection.reason(), rejection.explanation());
        }
    }

    /**
     * The budgets are checked before the queue, so that a run without room in them replaces no other. They are reserved last, so
     * that a run which waits holds no reservation. A run that waits for a rate limit keeps its slot, or the whole queue would move
     * back and forth between the two waits.
     */
    private LaunchResult admit(RunRequest request, BudgetedRun budgeted, SharedRequests.Attempt attempt)
            throws Rejection {
        Agent agent = request.agent();
        Optional<String> budgetWait = ledger.check(budgeted.demand());
        if (budgetWait.isPresent()) {
            return waitForBudget(agent, budgetWait.get());
        }
        if (!queue.admit(agent, request.stationName(), request.station())) {
            return enqueue(request);
        }
        Optional<RateLimitShare> share = config.rateLimits() == null
                ? Optional.empty()
                : RateLimitShares.of(request, budgeted.run(), client, attempt);
        ResourceID id = ResourceID.fromResource(agent);
        Optional<RateLimitQueue.Wait> rateLimitWait =
                share.flatMap(wanted -> rateLimits.reserve(agent, wanted, () -> wake.accept(id)));
        if (rateLimitWait.isPresent()) {
            return waiting(
                    Reason.WAITING_FOR_RATE_LIMIT,
                    "waiting to stay within GitHub's rate limits, which all runs with this credential share",
                    rateLimitWait.get().recheck());
        }
        budgetWait = ledger.reserve(budgeted.demand());
        return budgetWait.isPresent()
                ? waitForBudget(agent, budgetWait.get())
                : start(request, budgeted, share, attempt);
    }

    private LaunchResult waitForBudget(Agent agent, String message) {
        return giveUpTurnAndWait(agent, Reason.WAITING_FOR_BUDGET, message, null);
    }

    /** An earlier attempt may have taken a slot on the Station and a place in line for the rate limits, which others can use meanwhile. */
    private LaunchResult giveUpTurnAndWait(Agent agent, Reason reason, String message, @Nullable Duration recheck) {
        queue.release(agent);
        rateLimits.release(agent);
        return waiting(reason, message, recheck);
    }

    /** A run that gets no Job gives back everything that it has reserved. */
    private LaunchResult start(
            RunRequest request, BudgetedRun budgeted, Optional<RateLimitShare> share, SharedRequests.Attempt attempt)
            throws Rejection {
        Agent agent = request.agent();
        RunManifests manifests = Rejection.insteadOfCrash(
                () -> RunManifests.of(budgeted.run().withArchive(archive.grant().orElse(null))));
        share.ifPresent(taken ->
                manifests.job().getMetadata().getAnnotations().put(Labels.RATE_LIMIT_ANNOTATION, Json.write(taken)));
        LaunchResult result = jobCreator.create(agent, manifests, attempt);
        if (result instanceof LaunchResult.Launched(Job job)) {
            archive.launched(request, budgeted.run(), job);
        } else {
            queue.release(agent);
            ledger.release(budgeted.demand());
            rateLimits.release(agent);
        }
        return result;
    }

    /** The message gives neither the position nor the limit, since each change would be a write to every queued Agent. */
    private LaunchResult enqueue(RunRequest request) {
        queue.toReplaceFor(request.agent(), request.station())
                .forEach(older ->
                        new AgentAnnotations(client).set(older, Labels.REPLACED_BY_ANNOTATION, request.name()));
        String cause = request.station().concurrencyPolicy() == StationSpec.ConcurrencyPolicy.REPLACE
                ? "where an older run must stop first"
                : "which has reached its concurrency limit";
        // Only the first Agent in the queue needs the timer. Writing the status causes another reconcile, and only the
        // first Agent gets this far in that one.
        return waiting(
                Reason.QUEUED,
                "waiting for its turn on the Station " + request.stationName() + ", " + cause,
                request.agent().hasReason(Reason.QUEUED) ? QUEUE_RECHECK : null);
    }
}
