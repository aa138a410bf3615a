package dev.postern.operator.agent.status;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Moves kept work from the courier's log into a Secret that the Agent owns. */
public final class KeptWorkStore {
    /** The format's version is in the type. */
    static final String TYPE = Api.GROUP + "/kept-work.v1";

    /** For how long after the courier's end a log or an API server that fails is tried again. */
    private static final Duration RETRY_TIMEOUT = Duration.ofMinutes(2);

    private static final Duration RETRY = Duration.ofSeconds(5);

    private static final String LOG_INCOMPLETE = "the courier's log, which contains the work, is missing or incomplete";

    private final Consumer<Secret> create;

    /**
     * What each unfinished Agent's Secret contains. The operator may neither read nor replace that Secret, and the log
     * can change or vanish before the Agent's status is written.
     */
    private final Map<String, KeptWork> storedByUid = new ConcurrentHashMap<>();

    public KeptWorkStore(Consumer<Secret> create) {
        this.create = create;
    }

    public void agentChanged(Agent agent, boolean exists) {
        if (!exists || agent.hasEnded()) {
            storedByUid.remove(agent.getMetadata().getUid());
        }
    }

    /** Returns the ending with the work that an earlier call of {@link #store} has stored, if it needs any. */
    public Optional<RunState> withStoredWork(RunState.Ended ended, Agent agent) {
        Event.Delivery delivery = ended.delivery();
        KeptWork stored = storedByUid.get(agent.getMetadata().getUid());
        return delivery == null || stored == null || !mayHaveWork(ended)
                ? Optional.empty()
                : Optional.of(ended.withStoredWork(describe(stored, delivery)));
    }

    /** Returns the state to report. It says that the work is kept only once the Secret exists. */
    public RunState store(RunState.Ended ended, Agent agent, PodState pod, Evidence evidence, Instant now) {
        Event.Delivery delivery = ended.delivery();
        if (delivery == null
                || !mayHaveWork(ended)
                || pod.isGated()
                || (delivery.kept() != null && delivery.kept().archived())) {
            return ended;
        }
        Optional<RunState> alreadyStored = withStoredWork(ended, agent);
        if (alreadyStored.isPresent()) {
            return alreadyStored.get();
        }
        Optional<String> readable = evidence.log(pod, RunContainers.COURIER);
        String log = readable.orElse("");
        KeptWork logged = KeptFile.lastCopyIn(log).orElse(null);
        KeptWork kept = delivery.holdsKeptWork() ? delivery.kept() : logged;
        boolean mayRetry = !pod.gone() && now.isBefore(pod.lastProgress().plus(RETRY_TIMEOUT));
        if (kept == null) {
            return readable.isEmpty() && mayRetry && pod.keepsLogOf(RunContainers.COURIER)
                    ? retry(LOG_INCOMPLETE)
                    : ended;
        }
        if (kept.archived()) {
            return ended.withStoredWork(kept);
        }
        Optional<byte[]> bundle = KeptFile.BUNDLE.readFrom(log);
        String problem = LOG_INCOMPLETE;
        try {
            // The log may have been read only up to an earlier copy than the one that the courier's report describes.
            if (logged != null && bundle.isPresent() && (isSameCopy(logged, kept) || !mayRetry)) {
                create.accept(secret(
                        agent, bundle.get(), KeptFile.SUMMARY.readFrom(log).orElse(new byte[0])));
                storedByUid.put(agent.getMetadata().getUid(), logged);
                return ended.withStoredWork(describe(logged, delivery));
            }
        } catch (KubernetesClientException e) {
            problem = "the Secret for the work could not be created: "
                    + (e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage());
        }
        return mayRetry ? retry(problem) : ended.withStoredWork(kept.notStored(problem));
    }

    private static boolean mayHaveWork(RunState.Ended ended) {
        return ended.isDeliveryUnknown()
                || (ended.delivery() != null && ended.delivery().holdsKeptWork());
    }

    private static RunState retry(String problem) {
        return new RunState.Waiting(Reason.KEEPING_WORK, "the undelivered work is not stored yet: " + problem, RETRY);
    }

    /** The courier's report says more about a copy than its announcement does, so the report is preferred. */
    private static KeptWork describe(KeptWork stored, Event.Delivery report) {
        KeptWork reported = report.holdsKeptWork() ? requireNonNull(report.kept()) : stored;
        return isSameCopy(stored, reported)
                ? reported
                : stored.withReason("this is an earlier copy, since " + LOG_INCOMPLETE);
    }

    private static boolean isSameCopy(KeptWork one, KeptWork other) {
        return Objects.equals(one.commit(), other.commit()) && one.others().equals(other.others());
    }

    static String secretName(Agent agent) {
        return "agent-kept-" + agent.getMetadata().getUid();
    }

    private static Secret secret(Agent agent, byte[] bundle, byte[] summary) {
        ObjectMeta run = agent.getMetadata();
        return new SecretBuilder()
                .withNewMetadata()
                .withName(secretName(agent))
                .withNamespace(run.getNamespace())
                .withOwnerReferences(OwnerReferences.controlledBy(agent))
                .addToLabels(Labels.AGENT, ObjectNames.shortened(run.getName()))
                .endMetadata()
                .withType(TYPE)
                .withImmutable(true)
                .addToData(KeptFile.BUNDLE.key(), Base64.getEncoder().encodeToString(bundle))
                .addToData(KeptFile.SUMMARY.key(), Base64.getEncoder().encodeToString(summary))
                .build();
    }
}
