package dev.postern.operator.agent;

import static java.util.Objects.requireNonNull;

import dev.postern.client.ForgeAccess;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.ClusterEvidence;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.LatestEvents;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.KeptWorkStore;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Objects;
import java.util.Optional;

/**
 * Reaches the decision for a run. For one that may have ended, that takes the containers' logs, storing the kept work,
 * and perhaps a request to the forge. A kubelet or a forge can hang, so all of that runs in the background.
 */
final class RunDecider {
    private final KubernetesClient client;
    private final int outputBytes;
    private final ForgeAccess forges;
    private final CourierLogFollower courierLogs;
    private final LatestEvents jobWarnings;
    private final BackgroundCalls<Agent, Decision> background;
    private final KeptWorkStore keptWork;
    private final RunArchive archive;
    private final LogReadLimiter logReads = new LogReadLimiter();

    RunDecider(
            KubernetesClient client,
            int outputBytes,
            ForgeAccess forges,
            CourierLogFollower courierLogs,
            LatestEvents jobWarnings,
            BackgroundCalls<Agent, Decision> background,
            KeptWorkStore keptWork,
            RunArchive archive) {
        this.client = client;
        this.outputBytes = outputBytes;
        this.forges = forges;
        this.courierLogs = courierLogs;
        this.jobWarnings = jobWarnings;
        this.background = background;
        this.keptWork = keptWork;
        this.archive = archive;
    }

    /** Returns empty if the decision is being made in the background. The Agent is reconciled again when it is ready. */
    Optional<Decision> decide(ObservedRun run) {
        if (!run.mayHaveEnded()) {
            background.cancel(run.agent());
            return Optional.of(Decision.of(run, evidence(run), outputBytes));
        }
        Optional<Decision> decision = background.takeOrStart(run.agent(), () -> decideEnding(run));
        return decision.isEmpty() || isStillValid(decision.get(), run) ? decision : decide(run);
    }

    /** Any change of the Agent calls for a new decision. A change of the Job or the pod does so only if the run had not ended. */
    private static boolean isStillValid(Decision decision, ObservedRun latest) {
        return decision.run().hasSameAgentAs(latest)
                && (decision.state() instanceof RunState.Ended || decision.run().hasSameJobAndPodAs(latest));
    }

    private Decision decideEnding(ObservedRun run) {
        Decision decision = run.pod()
                .map(pod -> logReads.call(
                        Objects.toString(pod.pod().getSpec().getNodeName()), () -> decideFromLogs(run, pod)))
                .orElseGet(() -> decideWithoutPod(run));
        if (decision.state() instanceof RunState.Ended ended && ended.isDeliveryUnknown()) {
            boolean mayStillPush = run.pod()
                    .map(pod ->
                            pod.gone() && pod.termination(RunContainers.COURIER).isEmpty())
                    .orElse(true);
            return decision.withState(new PullRequestRecovery(forges::pullRequestOf, run.time())
                    .recover(run.agent(), withUploadedWork(ended, run.agent()), mayStillPush));
        }
        return decision;
    }

    /** A lost node takes the courier's log with it, but not the checkpoints that it had uploaded. */
    private RunState.Ended withUploadedWork(RunState.Ended ended, Agent agent) {
        Event.Delivery delivery = requireNonNull(ended.delivery());
        return delivery.holdsKeptWork()
                ? ended
                : archive.uploadedWork(agent)
                        .map(delivery::withKept)
                        .map(ended::withDelivery)
                        .orElse(ended);
    }

    private Decision decideFromLogs(ObservedRun run, PodState pod) {
        Evidence evidence = evidence(run);
        Decision decision = Decision.of(run, evidence, outputBytes);
        return decision.state() instanceof RunState.Ended ended
                ? decision.withState(
                        keptWork.store(withReport(ended, pod, evidence), run.agent(), pod, evidence, run.time()))
                : decision;
    }

    private static RunState.Ended withReport(RunState.Ended ended, PodState pod, Evidence evidence) {
        return ended.delivery() != null && ended.delivery().reported()
                ? ended.withReport(evidence.log(pod, RunContainers.COURIER)
                        .flatMap(log -> Event.last(log, Event.Report.class))
                        .orElse(null))
                : ended;
    }

    /** Kept work is reported with its recipe, which only the Job still names. */
    private Decision decideWithoutPod(ObservedRun run) {
        Decision decision = Decision.of(run, evidence(run), outputBytes);
        return decision.state() instanceof RunState.Ended ended && run.job().isPresent()
                ? decision.withState(keptWork.withStoredWork(ended, run.agent()).orElse(ended))
                : decision;
    }

    private Evidence evidence(ObservedRun run) {
        boolean courierHasEnded = run.pod()
                .map(pod ->
                        pod.hasEnded() || pod.termination(RunContainers.COURIER).isPresent())
                .orElse(true);
        return new ClusterEvidence(
                client, outputBytes, jobWarnings, () -> courierLogs.log(run.agent(), courierHasEnded));
    }
}
