package dev.postern.operator.agent;

import dev.postern.client.ForgeAccess;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.ClusterEvidence;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.JobWarnings;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.KeptWorkStore;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.container.RunContainers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * Reaches the decision for a run. For one that may have ended, that takes the containers' logs, storing the kept work,
 * and perhaps a request to the forge. A kubelet or a forge can hang, so all of that runs in the background.
 */
final class RunDecider {
    /**
     * The logs of only so many runs are in memory at once. Nodes are spread over several semaphores, so that a kubelet
     * that hangs cannot take all the permits.
     */
    private static final int NODE_GROUPS = 8;

    private static final int PERMITS_PER_GROUP = 3;

    private final KubernetesClient client;
    private final int outputBytes;
    private final ForgeAccess forges;
    private final CourierLogFollower courierLogs;
    private final JobWarnings jobWarnings;
    private final BackgroundCalls<Agent, Decision> background;
    private final List<Semaphore> logPermits = Stream.generate(() -> new Semaphore(PERMITS_PER_GROUP, true))
            .limit(NODE_GROUPS)
            .toList();

    RunDecider(
            KubernetesClient client,
            int outputBytes,
            ForgeAccess forges,
            CourierLogFollower courierLogs,
            JobWarnings jobWarnings,
            BackgroundCalls<Agent, Decision> background) {
        this.client = client;
        this.outputBytes = outputBytes;
        this.forges = forges;
        this.courierLogs = courierLogs;
        this.jobWarnings = jobWarnings;
        this.background = background;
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

    /** A run that had ended stays so, whatever has happened to its Job and pod since. */
    private static boolean isStillValid(Decision decision, ObservedRun latest) {
        return decision.run().hasSameAgentAs(latest)
                && (decision.state() instanceof RunState.Ended || decision.run().hasSameJobAndPodAs(latest));
    }

    private Decision decideEnding(ObservedRun run) {
        Decision decision = run.pod()
                .map(pod -> decideFromLogs(run, pod))
                .orElseGet(() -> Decision.of(run, evidence(run), outputBytes));
        if (decision.state() instanceof RunState.Ended ended && ended.isDeliveryUnknown()) {
            boolean mayStillPush = run.pod()
                    .map(pod ->
                            pod.gone() && pod.termination(RunContainers.COURIER).isEmpty())
                    .orElse(true);
            return decision.withState(new PullRequestRecovery(forges::pullRequestOf, run.time())
                    .recover(run.agent(), ended, mayStillPush));
        }
        return decision;
    }

    private Decision decideFromLogs(ObservedRun run, PodState pod) {
        Semaphore permits = logPermits.get(
                Math.floorMod(Objects.hashCode(pod.pod().getSpec().getNodeName()), NODE_GROUPS));
        try {
            permits.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while waiting to read logs", e);
        }
        try {
            Evidence evidence = evidence(run);
            Decision decision = Decision.of(run, evidence, outputBytes);
            KeptWorkStore keptWork = new KeptWorkStore(secret -> OptimisticWrites.create(client, secret), run.time());
            return decision.state() instanceof RunState.Ended ended
                    ? decision.withState(keptWork.store(ended, run.agent(), pod, evidence))
                    : decision;
        } finally {
            permits.release();
        }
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
