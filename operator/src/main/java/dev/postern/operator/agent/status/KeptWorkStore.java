package dev.postern.operator.agent.status;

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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Moves kept work from the courier's log into a Secret that the Agent owns. */
public record KeptWorkStore(Consumer<Secret> create, Instant now) {
    /** The format's version is in the type. */
    static final String TYPE = Api.GROUP + "/kept-work.v1";

    /** For how long after the courier's end a log or an API server that fails is tried again. */
    private static final Duration RETRY_TIMEOUT = Duration.ofMinutes(2);

    private static final Duration RETRY = Duration.ofSeconds(5);

    /** Returns the state to report. It says that the work is kept only once the Secret exists. */
    public RunState store(RunState.Ended ended, Agent agent, PodState pod, Evidence evidence) {
        Event.Delivery delivery = ended.delivery();
        if (delivery == null || !(ended.isDeliveryUnknown() || delivery.holdsKeptWork()) || pod.isGated()) {
            return ended;
        }
        String log = evidence.log(pod, RunContainers.COURIER).orElse("");
        KeptWork logged = lastCopyIn(log).orElse(null);
        KeptWork kept = delivery.holdsKeptWork() ? delivery.kept() : logged;
        if (kept == null) {
            return ended;
        }
        boolean mayRetry = !pod.gone() && now.isBefore(pod.lastProgress().plus(RETRY_TIMEOUT));
        // The log may have been read only up to an earlier copy than the one that the courier's report describes.
        boolean isEarlier = logged != null
                && !(Objects.equals(logged.commit(), kept.commit())
                        && logged.others().equals(kept.others()));
        Optional<byte[]> bundle = KeptFile.BUNDLE.readFrom(log);
        String problem = "the courier's log, which contains the work, is missing or incomplete";
        try {
            if (logged != null && bundle.isPresent() && !(isEarlier && mayRetry)) {
                create.accept(secret(
                        agent, bundle.get(), KeptFile.SUMMARY.readFrom(log).orElse(new byte[0])));
                return ended.withDelivery(delivery.withKept(
                        isEarlier ? logged.withReason("this is an earlier copy, since " + problem) : kept));
            }
        } catch (KubernetesClientException e) {
            problem = "the Secret for the work could not be created: "
                    + (e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage());
        }
        return mayRetry
                ? new RunState.Waiting(Reason.KEEPING_WORK, "the undelivered work is not stored yet: " + problem, RETRY)
                : ended.withDelivery(delivery.withKept(kept.notStored(problem)));
    }

    /** A courier announces each copy that it logs, so this is known even if it never reported. */
    private static Optional<KeptWork> lastCopyIn(String log) {
        return Event.last(log, Event.Delivery.class)
                .filter(Event.Delivery::holdsKeptWork)
                .map(Event.Delivery::kept)
                .or(() -> Event.last(log, Event.Kept.class).map(Event.Kept::work));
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
