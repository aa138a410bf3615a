package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.confinement.Confinement;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.workspace.Checkpoints;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs the agent's container: it connects to the courier and the gateway, runs the agent, and sends the result to the courier. */
final class Supervisor {
    private static final int SIGTERM_EXIT_CODE = 143;

    private final PodPaths paths;
    private final Map<String, String> containerEnvironment;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;

    /** Completed by whatever ends the agent early: the deadline, a signal, the gateway, or an unrecoverable error of its CLI. */
    private final CompletableFuture<AgentOutcome> interruption = new CompletableFuture<>();

    private boolean agentHasStarted;

    Supervisor(PodPaths paths, EventLog log, Map<String, String> containerEnvironment) {
        this.paths = paths;
        this.events = new EventPublisher(log, masker);
        this.containerEnvironment = containerEnvironment;
    }

    void terminate() {
        interruption.complete(AgentOutcome.failed(SIGTERM_EXIT_CODE, "the agent's container was stopped (SIGTERM)"));
    }

    /** Returns the container's exit code. */
    int run() {
        try {
            AgentPlan plan = Json.read(paths.plan(), AgentPlan.class);
            AgentPlan.Delivery delivery = plan.delivery();
            AgentPlan.Gateway gateway = plan.gateway();
            try (ControlChannel courier = delivery == null ? null : connect(delivery.controlPort());
                    GatewayConnection connection =
                            gateway == null ? null : new GatewayConnection(gateway, connect(gateway.controlPort()))) {
                return run(plan, courier, connection);
            }
        } catch (RunFailure | IOException e) {
            return reportOutcome(AgentOutcome.failed(RunFailure.describe(e)));
        }
    }

    /** The sinks get the outcome before the courier does, so that the courier's events follow this container's. */
    private int run(AgentPlan planned, @Nullable ControlChannel courier, @Nullable GatewayConnection gateway)
            throws IOException {
        try {
            connectSinks();
            InitResult initResult = Json.read(paths.initResult(), InitResult.class);
            AgentPlan plan = initResult.checkout() == null
                    ? planned
                    : planned.onBranch(initResult.checkout().branch());
            ContainerEnvironment environment =
                    ContainerEnvironment.assemble(containerEnvironment, plan, initResult, masker);
            ProcessStarter starter = plan.allowedHosts() == null ? ProcessStarter.UNCONFINED : new Confinement();
            AgentRunner agent =
                    new AgentRunner(plan, paths, starter, events, masker, interruption, () -> agentHasStarted = true);
            AgentPlan.Delivery delivery = plan.delivery();
            if (delivery == null || courier == null) {
                return reportOutcome(agent.run(environment, gateway));
            }
            Set<Path> watchedFiles = plan.output().watch().stream()
                    .map(watch -> paths.workspace().resolve(watch.path()).normalize())
                    .collect(toSet());
            try (DeliveredClone clone = new DeliveredClone(
                    agent.directory(), initResult, delivery.author(), watchedFiles, paths, starter)) {
                boolean deliverEdits = delivery.commitChanges() || !agent.canCommit(environment.agent());
                Checkpoints checkpoints = Checkpoints.start(clone, courier);
                AgentOutcome outcome = agent.run(environment, gateway);
                AgentResult result = finish(clone, checkpoints, outcome, deliverEdits)
                        .withCost(gateway == null ? null : gateway.costUsd());
                reportOutcome(outcome);
                courier.send(result);
                return outcome.exitCode();
            }
        } catch (RunFailure e) {
            int exitCode = reportOutcome(AgentOutcome.failed(e.explanation()));
            if (courier != null && !agentHasStarted) {
                // Without a result, the courier would report that work may have been lost.
                courier.send(new AgentResult(exitCode, "", Submission.ofCommits(FoundWork.NONE)));
            }
            return exitCode;
        }
    }

    /** The commits go first, since a look through a large working tree can outlast the pod's grace period. */
    private static AgentResult finish(
            DeliveredClone clone, Checkpoints checkpoints, AgentOutcome outcome, boolean deliverEdits) {
        FoundWork known = checkpoints.stop();
        Submission result;
        try {
            clone.restore();
            known = checkpoints.sendLast();
            Duration time = AgentPlan.BUNDLING_TIMEOUT.minus(Checkpoints.TIME_LIMIT.multipliedBy(2));
            result = TimeLimit.call(
                    time,
                    "bundling the agent's work",
                    () -> clone.finish(
                            outcome.exitCode() == 0,
                            deliverEdits,
                            time.multipliedBy(2).dividedBy(3)));
        } catch (RunFailure | IOException e) {
            WorkLine rest = WorkLine.withoutBundle("the work since the last checkpoint", RunFailure.describe(e));
            result = Submission.ofCommits(known.withEdits(rest)).withObstacle(rest.problem());
        }
        return new AgentResult(outcome.exitCode(), outcome.summary(), result);
    }

    private void connectSinks() throws RunFailure, IOException {
        String plan = containerEnvironment.get(SinkPlan.VARIABLE);
        if (plan != null) {
            events.connect(
                    Json.MAPPER.readValue(plan, SinkPlan.class),
                    containerEnvironment.getOrDefault(SinkPlan.POD_VARIABLE, ""),
                    key -> Optional.ofNullable(containerEnvironment.get(AgentPlan.SECRET_VARIABLE_PREFIX + key))
                            .map(value -> value.getBytes(UTF_8)));
        }
    }

    private int reportOutcome(AgentOutcome outcome) {
        events.emit(
                outcome.failure() == null
                        ? Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.SUCCEEDED, null)
                        : Event.Lifecycle.failed(
                                Event.Phase.AGENT, masker.apply(outcome.failure()), outcome.exitCode()));
        events.finish();
        events.log().repeatEndIfLong();
        return outcome.exitCode();
    }

    private ControlChannel connect(int port) throws RunFailure, IOException {
        return ControlChannel.connect(port, interruption::isDone);
    }
}
