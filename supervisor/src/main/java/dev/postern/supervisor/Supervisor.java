package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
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
import dev.postern.supervisor.output.ResultValidator;
import dev.postern.supervisor.output.Transcript;
import dev.postern.supervisor.output.WatchedFile;
import dev.postern.supervisor.process.AgentProcess;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.workspace.Checkpoints;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run in the agent container, from the courier's greeting to the marker. */
final class Supervisor {
    private final PodPaths paths;
    private final Map<String, String> containerEnvironment;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;

    /** Completed by whatever ends the agent early: the deadline, a signal, the gateway, or a hopeless error of its CLI. */
    private final CompletableFuture<AgentOutcome> interruption = new CompletableFuture<>();

    Supervisor(PodPaths paths, EventLog log, Map<String, String> containerEnvironment) {
        this.paths = paths;
        this.events = new EventPublisher(log, masker);
        this.containerEnvironment = containerEnvironment;
    }

    void terminate() {
        interruption.complete(AgentOutcome.failed(143, "the agent's container was told to stop"));
    }

    /** Returns the container's exit code. */
    int run() {
        try {
            AgentPlan plan = Json.read(paths.plan(), AgentPlan.class);
            AgentPlan.Delivery delivery = plan.delivery();
            AgentPlan.Gateway gateway = plan.gateway();
            try (ControlChannel courier = delivery == null ? null : connect(delivery.controlPort());
                    GatewayConnection link =
                            gateway == null ? null : new GatewayConnection(gateway, connect(gateway.controlPort()))) {
                return run(plan, courier, link);
            }
        } catch (RunFailure | IOException e) {
            return announce(AgentOutcome.failed(1, RunFailure.describe(e)));
        }
    }

    /** The sinks hear the ending before the courier does, so that its events come after ours. */
    private int run(AgentPlan planned, @Nullable ControlChannel courier, @Nullable GatewayConnection gateway)
            throws IOException {
        try {
            connectSinks();
            InitResult initResult = Json.read(paths.handover(), InitResult.class);
            AgentPlan plan = initResult.checkout() == null
                    ? planned
                    : planned.onBranch(initResult.checkout().branch());
            ContainerEnvironment environment =
                    ContainerEnvironment.assemble(containerEnvironment, plan, initResult, masker);
            AgentPlan.Delivery delivery = plan.delivery();
            if (delivery == null || courier == null) {
                return announce(runAgent(plan, environment, gateway));
            }
            Set<Path> results = plan.output().watch().stream()
                    .map(watch -> paths.workspace().resolve(watch.path()).normalize())
                    .collect(toSet());
            try (DeliveredClone clone =
                    new DeliveredClone(directory(plan), initResult, delivery.author(), results, paths)) {
                boolean deliverEdits = delivery.commitChanges() || !canCommit(plan, environment.agent());
                Checkpoints checkpoints = Checkpoints.start(clone, courier);
                AgentOutcome outcome = runAgent(plan, environment, gateway);
                AgentResult result = finish(clone, checkpoints, outcome, deliverEdits);
                announce(outcome);
                courier.send(result);
                return outcome.exitCode();
            }
        } catch (RunFailure e) {
            return announce(AgentOutcome.failed(1, e.explanation()));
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
            Duration time = AgentPlan.BUNDLING_TIMEOUT.minus(Checkpoints.TIME.multipliedBy(2));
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

    private AgentOutcome runAgent(AgentPlan plan, ContainerEnvironment given, @Nullable GatewayConnection gateway)
            throws RunFailure, IOException {
        AgentCli cli = AgentClis.byId(plan.cli().id());
        CliRun run = cli.newRun(new RunContext(plan.cli(), plan.output(), paths, interruption::complete));
        AgentEnvironment environment = gateway == null
                ? given.agent()
                : gateway.open(cli, run.allowedModels(given.agent().variables()), given, interruption::complete);
        Optional<ResultValidator> expectation = ResultValidator.of(plan);
        Invocation invocation = run.prepare(
                new AgentTask(
                        Files.readString(paths.prompt()),
                        AgentInstructions.compose(directory(plan), plan.delivery(), canCommit(plan, environment)),
                        expectation.map(ResultValidator::schema).orElse(null),
                        directory(plan)),
                environment);

        events.emit(Event.Lifecycle.of(
                Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, plan.cli().id()));
        Transcript transcript =
                new Transcript(events, masker, plan.output(), cli.capabilities().contains(Capability.MODEL_CALLS));
        AgentProcess process = AgentProcess.start(invocation, transcript, run::observe);
        AgentOutcome overdue = AgentOutcome.failed(
                AgentOutcome.DEADLINE_EXIT_CODE,
                "the agent ran past its deadline of "
                        + Duration.ofSeconds(plan.deadlineSeconds()).toMinutes() + " min");
        AgentOutcome claimed = run.outcome(
                process.awaitEnd(interruption.completeOnTimeout(overdue, plan.deadlineSeconds(), TimeUnit.SECONDS)));
        AgentOutcome own = interruption.getNow(
                claimed.failure() == null
                        ? expectation.map(expected -> expected.judge(claimed)).orElse(claimed)
                        : claimed);

        AgentOutcome outcome = gateway == null
                ? own
                : gateway.finish(run.costUsd())
                        .map(reason -> AgentOutcome.failed(1, reason))
                        .orElse(own);
        transcript.close(outcome);
        plan.output().watch().forEach(watch -> events.emit(WatchedFile.read(paths.workspace(), watch, masker)));
        return outcome;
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

    private int announce(AgentOutcome outcome) {
        events.emit(
                outcome.failure() == null
                        ? Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.SUCCEEDED, null)
                        : Event.Lifecycle.failed(
                                Event.Phase.AGENT, masker.apply(outcome.failure()), outcome.exitCode()));
        events.finish();
        return outcome.exitCode();
    }

    private ControlChannel connect(int port) throws RunFailure, IOException {
        return ControlChannel.connect(port, interruption::isDone);
    }

    private static boolean canCommit(AgentPlan plan, AgentEnvironment environment) {
        return environment.findProgram("git").isPresent() && plan.cli().tools().shell();
    }

    private Path directory(AgentPlan plan) {
        return paths.workspace().resolve(plan.directory());
    }
}
