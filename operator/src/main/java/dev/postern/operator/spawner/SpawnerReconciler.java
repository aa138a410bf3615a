package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.Api;
import dev.postern.crds.FieldFault;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerSpec;
import dev.postern.crds.SpawnerStatus;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.planner.problem.Refusal;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a spawner's triggers, and says in its conditions what keeps them from working. */
@ControllerConfiguration(name = "postern-spawner", finalizerName = Api.GROUP + "/issues")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class SpawnerReconciler implements Reconciler<AgentSpawner>, Cleaner<AgentSpawner> {
    private static final Logger LOG = LoggerFactory.getLogger(SpawnerReconciler.class);

    /** For a recipe that is missing or refused, and for a deletion that waits for the forge. */
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /** A write that loses a race succeeds on the next attempt, and is not worth a condition. */
    private static final int QUIET_RETRIES = 2;

    private static final Duration FAREWELL = Duration.ofMinutes(2);
    private static final Duration IDLE = Duration.ofHours(1);

    private final KubernetesClient client;
    private final Clock clock;
    private final IssueWorkerCache workers;
    private final InformerStore<Agent> agents;

    /** By uid: a forge's request to stay away holds however often a reconcile comes. */
    private final Map<String, Limited> limited = new ConcurrentHashMap<>();

    private record Limited(Instant until, String message) {}

    /**
     * @param reason null if all is well
     * @param passing whether the problem may go away by itself, or with the rest of a sync
     */
    private record Outcome(@Nullable Reason reason, String message, boolean passing, Duration next) {
        static Outcome fine(Duration next) {
            return new Outcome(null, "", false, next);
        }

        static Outcome of(Refusal refusal, Duration next) {
            return new Outcome(
                    refusal.reason(), refusal.explanation(), refusal.field().equals("stationRef"), next);
        }

        static Outcome of(FieldFault fault) {
            return new Outcome(fault.reason(), fault.describe(), false, IDLE);
        }

        static Outcome rateLimited(String message, Duration pause) {
            return new Outcome(Reason.RATE_LIMITED, message, true, pause);
        }

        static Outcome of(RunFailure failure, String message, Duration next) {
            return switch (failure) {
                case Unauthorized _ -> new Outcome(Reason.BAD_CREDENTIAL, message, false, next);
                case TransientFailure _ -> new Outcome(Reason.FORGE_UNAVAILABLE, message, true, next);
                default -> new Outcome(Reason.FORGE_REFUSED, message, false, next);
            };
        }
    }

    public SpawnerReconciler(KubernetesClient client, OperatorConfig config, Caches caches, Clock clock) {
        this.agents = caches.pruned(Agent.class, Labels.SPAWNER, CachedFields::agent);
        this.client = client;
        this.clock = clock;
        this.workers = new IssueWorkerCache(client, config, clock);
    }

    @Override
    public UpdateControl<AgentSpawner> reconcile(AgentSpawner cached, Context<AgentSpawner> context) {
        SpawnerStore store = new ClusterSpawnerStore(client, cached);
        Optional<FieldFault> fault = store.spawner().fault();
        if (fault.filter(found -> !found.isInSpec()).isPresent()) {
            // A claim that cannot be read is neither acted on nor overwritten.
            workers.forget(cached);
            patchConditions(store.spawner(), Outcome.of(fault.get()));
            return UpdateControl.<AgentSpawner>noUpdate().rescheduleAfter(RECHECK);
        }
        if (!Objects.equals(
                store.status().observedGeneration(),
                store.spawner().getMetadata().getGeneration())) {
            workers.forget(cached);
        }
        List<Outcome> outcomes =
                List.of(fault.map(Outcome::of).orElseGet(() -> schedule(store)), issues(store, fault.isEmpty()));
        report(
                store,
                outcomes.stream().filter(outcome -> outcome.reason() != null).findFirst());
        return UpdateControl.<AgentSpawner>noUpdate()
                .rescheduleAfter(outcomes.stream()
                        .map(Outcome::next)
                        .min(Comparator.naturalOrder())
                        .orElseThrow());
    }

    private Outcome schedule(SpawnerStore store) {
        String line = store.spawner().getSpec().schedule();
        try {
            return Outcome.fine(line == null ? IDLE : Schedule.parse(line).run(store, clock.instant()));
        } catch (Refusal refusal) {
            return Outcome.of(refusal, IDLE);
        }
    }

    /** With {@code issues} taken out of the spec, the claims that remain are still seen to their end. */
    private Outcome issues(SpawnerStore store, boolean specIsWhole) {
        SpawnerSpec spec = store.spawner().getSpec();
        if (spec.issues() == null && store.status().issues().isEmpty()) {
            return Outcome.fine(IDLE);
        }
        String uid = store.spawner().getMetadata().getUid();
        Limited limit = limited.get(uid);
        if (limit != null && clock.instant().isBefore(limit.until())) {
            return Outcome.rateLimited(limit.message(), Duration.between(clock.instant(), limit.until()));
        }
        limited.remove(uid);
        Duration poll = Duration.ofSeconds(settings(spec).pollSeconds());
        try {
            workers.poll(store, settings(spec), specIsWhole && spec.issues() != null && !spec.suspend());
            return Outcome.fine(poll);
        } catch (Refusal refusal) {
            return Outcome.of(refusal, RECHECK);
        } catch (RunFailure failure) {
            String message = workers.masked(store.spawner(), failure.explanation());
            if (failure instanceof TransientFailure passing
                    && passing.retryAfter().isPositive()) {
                limited.put(uid, new Limited(clock.instant().plus(passing.retryAfter()), message));
                return Outcome.rateLimited(message, passing.retryAfter());
            }
            return Outcome.of(failure, message, poll);
        }
    }

    private static SpawnerSpec.Issues settings(SpawnerSpec spec) {
        return requireNonNullElse(spec.issues(), SpawnerSpec.Issues.DEFAULTS);
    }

    private void report(SpawnerStore store, Optional<Outcome> problem) {
        store.update(status -> status.withConditions(
                conditions(store.spawner(), problem),
                store.spawner().getMetadata().getGeneration()));
    }

    /** Leaves the rest of the status as it is. */
    private void patchConditions(AgentSpawner spawner, Outcome problem) {
        Map<String, Object> status = Map.of(
                "conditions",
                conditions(spawner, Optional.of(problem)),
                "observedGeneration",
                spawner.getMetadata().getGeneration());
        client.resource(spawner)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("status", status)));
    }

    private List<Condition> conditions(AgentSpawner spawner, Optional<Outcome> problem) {
        return new Conditions(
                        requireNonNullElse(spawner.getStatus(), SpawnerStatus.NONE)
                                .conditions(),
                        spawner.getMetadata().getGeneration(),
                        problem.map(Outcome::reason)
                                .orElse(spawner.getSpec().suspend() ? Reason.SUSPENDED : Reason.ACTIVE),
                        Text.singleLine(problem.map(Outcome::message).orElse("")),
                        clock)
                .of(problem.isEmpty(), problem.filter(Outcome::passing).isPresent());
    }

    /** Shows a failure that is being tried again, such as an Agent that the cluster refuses. */
    @Override
    public ErrorStatusUpdateControl<AgentSpawner> updateErrorStatus(
            AgentSpawner spawner, Context<AgentSpawner> context, Exception failure) {
        if (context.getRetryInfo()
                .filter(retry -> retry.getAttemptCount() >= QUIET_RETRIES)
                .isPresent()) {
            String message = workers.masked(spawner, RunFailure.describe(failure));
            patchConditions(spawner, new Outcome(Reason.OPERATOR_ERROR, message, true, RECHECK));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    /** Not for long: a forge that is gone must not keep the spawner, or its namespace, from being deleted. */
    @Override
    public DeleteControl cleanup(AgentSpawner spawner, Context<AgentSpawner> context) {
        SpawnerStore store = new ClusterSpawnerStore(client, spawner);
        try {
            workers.onClaims(store, worker -> worker.abandon(store, settings(spawner.getSpec())));
        } catch (Refusal | RunFailure e) {
            if (e instanceof TransientFailure
                    && clock.instant()
                            .isBefore(Instant.parse(spawner.getMetadata().getDeletionTimestamp())
                                    .plus(FAREWELL))) {
                return DeleteControl.noFinalizerRemoval().rescheduleAfter(RECHECK);
            }
            LOG.warn(
                    "Could not tell the issues of {} that it is deleted: {}",
                    spawner.getMetadata().getName(),
                    e.getClass().getSimpleName());
        }
        workers.forget(spawner);
        limited.remove(spawner.getMetadata().getUid());
        return DeleteControl.defaultDelete();
    }

    @Override
    public List<EventSource<?, AgentSpawner>> prepareEventSources(EventSourceContext<AgentSpawner> context) {
        return List.of(new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Agent.class, AgentSpawner.class)
                        .withLabelSelector(Labels.SPAWNER)
                        .withItemStore(agents)
                        .withInformerListLimit(Caches.PAGE)
                        .withOnAddFilter(_ -> false)
                        .withOnUpdateFilter((after, before) -> after.hasEnded() && !before.hasEnded())
                        .build(),
                context));
    }
}
