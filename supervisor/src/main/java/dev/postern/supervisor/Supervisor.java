package dev.postern.supervisor;

import static java.util.stream.Collectors.toSet;

import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.FoundWork;
import dev.postern.protocol.Handover;
import dev.postern.protocol.Json;
import dev.postern.protocol.Line;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.ModelCli;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.SinkPlan;
import dev.postern.protocol.WorkLine;
import dev.postern.sinks.Outlet;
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
    private final Mask mask = new Mask();
    private final Outlet outlet;

    /** Completed by whatever ends the agent early: the deadline, a signal, the gateway, or a hopeless error of its CLI. */
    private final CompletableFuture<Ending> interruption = new CompletableFuture<>();

    Supervisor(PodPaths paths, EventLog log, Map<String, String> containerEnvironment) {
        this.paths = paths;
        this.outlet = new Outlet(log, mask);
        this.containerEnvironment = containerEnvironment;
    }

    void terminate() {
        interruption.complete(Ending.failed(143, "the agent's container was told to stop"));
    }

    /** Returns the container's exit code. */
    int run() {
        try {
            AgentPlan plan = Json.read(paths.plan(), AgentPlan.class);
            AgentPlan.Delivery delivery = plan.delivery();
            AgentPlan.Gateway gateway = plan.gateway();
            try (Line courier = delivery == null ? null : connect(delivery.linePort());
                    GatewayLink link = gateway == null ? null : new GatewayLink(gateway, connect(gateway.linePort()))) {
                return run(plan, courier, link);
            }
        } catch (RunFailure | IOException e) {
            return announce(Ending.failed(1, RunFailure.describe(e)));
        }
    }

    /** The sinks hear the ending before the courier does, so that its events come after ours. */
    private int run(AgentPlan planned, @Nullable Line courier, @Nullable GatewayLink gateway) throws IOException {
        try {
            connectSinks();
            Handover handover = Json.read(paths.handover(), Handover.class);
            AgentPlan plan = handover.checkout() == null
                    ? planned
                    : planned.onBranch(handover.checkout().branch());
            AgentEnvironment environment = AgentEnvironment.assemble(containerEnvironment, plan, handover, mask);
            AgentPlan.Delivery delivery = plan.delivery();
            if (delivery == null || courier == null) {
                return announce(runAgent(plan, environment, gateway));
            }
            Set<Path> results = plan.output().watch().stream()
                    .map(watch -> paths.workspace().resolve(watch.path()).normalize())
                    .collect(toSet());
            try (DeliveredClone clone =
                    new DeliveredClone(directory(plan), handover, delivery.author(), results, paths)) {
                boolean deliverEdits = delivery.commitChanges() || !canCommit(plan, environment);
                Checkpoints checkpoints = Checkpoints.start(clone, courier);
                Ending ending = runAgent(plan, environment, gateway);
                Marker marker = finish(clone, checkpoints, ending, deliverEdits);
                announce(ending);
                courier.send(marker);
                return ending.exitCode();
            }
        } catch (RunFailure e) {
            return announce(Ending.failed(1, e.reason()));
        }
    }

    /** The commits go first, since a look through a large working tree can outlast the pod's grace period. */
    private static Marker finish(DeliveredClone clone, Checkpoints checkpoints, Ending ending, boolean deliverEdits) {
        FoundWork known = checkpoints.stop();
        DeliveredClone.Result result;
        try {
            clone.restore();
            known = checkpoints.sendLast();
            Duration time = AgentPlan.BUNDLING.minus(Checkpoints.TIME.multipliedBy(2));
            result = Bounded.call(
                    time,
                    "bundling the agent's work",
                    () -> clone.finish(
                            ending.exitCode() == 0,
                            deliverEdits,
                            time.multipliedBy(2).dividedBy(3)));
        } catch (RunFailure | IOException e) {
            WorkLine rest = new WorkLine("the work since the last checkpoint", null, RunFailure.describe(e));
            result = new DeliveredClone.Result(new FoundWork(known.commits(), rest, known.others()), 0, rest.problem());
        }
        return new Marker(
                ending.exitCode(),
                ending.summary(),
                result.work(),
                deliverEdits,
                result.uncommittedFiles(),
                result.obstacle());
    }

    private Ending runAgent(AgentPlan plan, AgentEnvironment given, @Nullable GatewayLink gateway)
            throws RunFailure, IOException {
        AgentCli cli = adapter(plan);
        AgentEnvironment environment = gateway != null && plan.cli() instanceof ModelCli model
                ? gateway.open(model.kind(), cli.models(given.variables()), given, interruption::complete)
                : given;
        Optional<Expectation> expectation = Expectation.of(plan);
        AgentCli.Invocation invocation = cli.prepare(
                new AgentCli.Task(
                        Files.readString(paths.prompt()),
                        Briefing.compose(directory(plan), plan.delivery(), canCommit(plan, environment)),
                        expectation.map(Expectation::schema).orElse(null),
                        directory(plan)),
                environment);

        outlet.emit(Event.Lifecycle.of(
                Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, plan.cli().id()));
        Transcript transcript = new Transcript(outlet, mask, plan.output(), plan.cli() instanceof ModelCli);
        AgentProcess process = AgentProcess.start(invocation, transcript, cli::observe);
        Ending overdue = Ending.failed(
                Ending.OVERDUE,
                "the agent ran past its deadline of "
                        + Duration.ofSeconds(plan.deadlineSeconds()).toMinutes() + " min");
        Ending claimed = cli.judge(
                process.awaitEnd(interruption.completeOnTimeout(overdue, plan.deadlineSeconds(), TimeUnit.SECONDS)));
        Ending own = interruption.getNow(
                claimed.failure() == null
                        ? expectation.map(expected -> expected.judge(claimed)).orElse(claimed)
                        : claimed);

        Ending ending = gateway == null
                ? own
                : gateway.finish(cli.costUsd())
                        .map(reason -> Ending.failed(1, reason))
                        .orElse(own);
        transcript.close(ending);
        plan.output().watch().forEach(watch -> outlet.emit(WatchedFile.read(paths.workspace(), watch, mask)));
        return ending;
    }

    private AgentCli adapter(AgentPlan run) {
        Installation installation = new Installation(paths);
        return switch (run.cli()) {
            case AgentPlan.Exec exec -> new Exec(exec, run.output());
            case ModelCli plan ->
                switch (plan.kind()) {
                    case CLAUDE ->
                        new ClaudeCode(
                                plan,
                                installation,
                                new FileToolsOnly(paths.rules(), Files::isWritable),
                                interruption::complete);
                    case CODEX -> new Codex(plan, installation);
                    case GEMINI -> new GeminiCli(plan, installation);
                    case OPENCODE -> new Opencode(plan, installation);
                };
        };
    }

    private void connectSinks() throws RunFailure, IOException {
        String plan = containerEnvironment.get(SinkPlan.VARIABLE);
        if (plan != null) {
            outlet.connect(
                    Json.MAPPER.readValue(plan, SinkPlan.class),
                    containerEnvironment.getOrDefault(SinkPlan.POD_VARIABLE, ""),
                    key -> Optional.ofNullable(containerEnvironment.get(AgentPlan.CARRIER + key)));
        }
    }

    private int announce(Ending ending) {
        outlet.emit(
                ending.failure() == null
                        ? Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.SUCCEEDED, null)
                        : Event.Lifecycle.failed(Event.Phase.AGENT, mask.apply(ending.failure()), ending.exitCode()));
        outlet.finish();
        return ending.exitCode();
    }

    private Line connect(int port) throws RunFailure, IOException {
        return Line.connect(port, interruption::isDone);
    }

    private static boolean canCommit(AgentPlan plan, AgentEnvironment environment) {
        return environment.find("git").isPresent() && !(plan.cli() instanceof ModelCli cli && !cli.shell());
    }

    private Path directory(AgentPlan plan) {
        return paths.workspace().resolve(plan.directory());
    }
}
