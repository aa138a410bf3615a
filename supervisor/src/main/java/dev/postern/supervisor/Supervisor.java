package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SinkPlan;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.confinement.Confinement;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.connection.CourierConnection;
import dev.postern.supervisor.connection.GatewayConnection;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.IOException;
import java.nio.file.Path;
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

    private final CompletableFuture<AgentOutcome> interruption = new CompletableFuture<>();
    private @Nullable AgentRunner agent;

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
            return reportOutcome(Event.Phase.AGENT, AgentOutcome.failed(RunFailure.describe(e)));
        }
    }

    /** The sinks get the outcome before the courier does, so that the courier's last event follows this container's. */
    private int run(AgentPlan plan, @Nullable ControlChannel courier, @Nullable GatewayConnection gateway)
            throws IOException {
        Rounds.End end;
        Event.Phase phase = Event.Phase.AGENT;
        try {
            connectSinks();
            end = runAgent(plan, courier, gateway);
        } catch (RunFailure | IOException e) {
            phase = e instanceof Setup.Failure ? Event.Phase.SETUP : phase;
            // If the agent has run, the courier gets no message, and so keeps the last checkpoint.
            boolean hasRun = agent != null && agent.hasStarted();
            end = new Rounds.End(
                    AgentOutcome.failed(RunFailure.describe(e)), hasRun ? null : new CourierMessage.NotStarted());
        }
        Optional.ofNullable(agent).ifPresent(AgentRunner::finish);
        int exitCode = reportOutcome(phase, end.outcome());
        if (courier != null && end.unsent() != null) {
            courier.send(end.unsent());
        }
        return exitCode;
    }

    private Rounds.End runAgent(
            AgentPlan planned, @Nullable ControlChannel courier, @Nullable GatewayConnection gateway)
            throws RunFailure, IOException {
        InitResult initResult = Json.read(paths.initResult(), InitResult.class);
        AgentPlan plan = initResult.checkout() == null
                ? planned
                : planned.onBranches(initResult.checkout().branches());
        ContainerEnvironment environment =
                ContainerEnvironment.assemble(containerEnvironment, plan.environment(), initResult, masker);
        ProcessStarter starter = plan.allowedHosts() == null ? ProcessStarter.UNCONFINED : new Confinement();
        RunServices services = new RunServices(paths, starter, events, masker, interruption);
        agent = new AgentRunner(plan, services, environment, gateway);
        if (plan.delivery() == null || courier == null) {
            if (plan.setup() != null) {
                Setup.Failure.throwIf(new Setup(services, agent).run(plan.setup()));
            }
            return new Rounds.End(
                    agent.runFirstRound(AgentInstructions.BranchState.NEW, initResult.promptNotes()), null);
        }
        Set<Path> watchedFiles = plan.output().watch().stream()
                .map(watch -> paths.workspace().resolve(watch.path()).normalize())
                .collect(toSet());
        try (DeliveredClone clone = new DeliveredClone(
                agent.directory(), initResult, plan.delivery().author(), watchedFiles, paths, starter)) {
            if (ArchiveAccess.in(containerEnvironment).isPresent()) {
                clone.keepLargeWork();
            }
            return new Rounds(plan, services, agent, clone, new CourierConnection(courier, events.log()))
                    .run(initResult);
        }
    }

    private void connectSinks() throws RunFailure, IOException {
        String plan = containerEnvironment.get(SinkPlan.VARIABLE);
        if (plan != null) {
            events.connect(
                    Json.MAPPER.readValue(plan, SinkPlan.class),
                    containerEnvironment.getOrDefault(SinkPlan.POD_VARIABLE, ""),
                    key -> Optional.ofNullable(containerEnvironment.get(EnvironmentPlan.SECRET_VARIABLE_PREFIX + key))
                            .map(value -> value.getBytes(UTF_8)));
        }
    }

    private int reportOutcome(Event.Phase phase, AgentOutcome outcome) {
        events.emit(
                outcome.failure() == null
                        ? Event.Lifecycle.of(phase, Event.Lifecycle.Progress.SUCCEEDED, null)
                        : Event.Lifecycle.failed(phase, masker.apply(outcome.failure()), outcome.exitCode()));
        events.finish();
        events.log().repeatEndIfLong();
        return outcome.exitCode();
    }

    private ControlChannel connect(int port) throws RunFailure, IOException {
        return ControlChannel.connect(port, interruption::isDone);
    }
}
