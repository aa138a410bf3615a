package dev.postern.supervisor;

import static java.util.Objects.requireNonNull;

import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Handover;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run in the agent container, from the courier's greeting to the marker. */
final class Supervisor {
    private final PodPaths paths;
    private final EventLog log;
    private final Map<String, String> containerEnvironment;
    private final Mask mask = new Mask();

    /** Completed by whatever ends the agent early: the deadline, a signal, or a hopeless error of its CLI. */
    private final CompletableFuture<Ending> interruption = new CompletableFuture<>();

    Supervisor(PodPaths paths, EventLog log, Map<String, String> containerEnvironment) {
        this.paths = paths;
        this.log = log;
        this.containerEnvironment = containerEnvironment;
    }

    void terminate() {
        interruption.complete(Ending.failed(143, "the agent's container was told to stop"));
    }

    /** Returns the container's exit code. */
    int run() {
        Ending ending;
        try {
            AgentPlan plan = Json.read(paths.plan(), AgentPlan.class);
            Handover handover = Json.read(paths.handover(), Handover.class);
            AgentPlan.Delivery delivery = plan.delivery();
            ending = delivery == null
                    ? runAgent(plan, environment(plan, handover))
                    : runAndHandOver(plan, handover, delivery);
        } catch (RunFailure | IOException e) {
            ending = Ending.failed(1, RunFailure.describe(e));
        }
        log.emit(
                ending.failure() == null
                        ? Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.SUCCEEDED, null)
                        : Event.Lifecycle.failed(Event.Phase.AGENT, mask.apply(ending.failure()), ending.exitCode()));
        return ending.exitCode();
    }

    private Ending runAndHandOver(AgentPlan plan, Handover handover, AgentPlan.Delivery delivery)
            throws RunFailure, IOException {
        try (CourierLine line = CourierLine.connect(delivery.linePort(), interruption::isDone)) {
            AgentEnvironment environment = environment(plan, handover);
            DeliveredClone clone =
                    new DeliveredClone(directory(plan), requireNonNull(handover.start()), delivery, paths);
            boolean agentCanCommit = canCommit(plan, environment);
            Ending ending = runAgent(plan, environment);
            line.send(clone.handOver(ending, delivery.commitChanges() || !agentCanCommit));
            return ending;
        }
    }

    private Ending runAgent(AgentPlan plan, AgentEnvironment environment) throws RunFailure, IOException {
        AgentCli cli = switch (plan.cli()) {
            case AgentPlan.Exec exec -> new Exec(exec);
            case AgentPlan.Claude claude -> new ClaudeCode(claude, paths, Files::isWritable, interruption::complete);
        };
        Path directory = directory(plan);
        String briefing = Briefing.compose(directory, plan.delivery(), canCommit(plan, environment));
        AgentCli.Invocation invocation =
                cli.prepare(new AgentCli.Task(Files.readString(paths.prompt()), briefing, directory), environment);

        log.emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, cli.name()));
        AgentProcess process = AgentProcess.start(invocation, directory, new Transcript(log, mask), cli::observe);
        Ending overdue = Ending.failed(
                124,
                "the agent ran past its deadline of "
                        + Duration.ofSeconds(plan.deadlineSeconds()).toMinutes() + " min");
        int exitCode =
                process.awaitEnd(interruption.completeOnTimeout(overdue, plan.deadlineSeconds(), TimeUnit.SECONDS));
        return interruption.getNow(cli.judge(exitCode));
    }

    private static boolean canCommit(AgentPlan plan, AgentEnvironment environment) {
        return environment.find("git").isPresent()
                && !(plan.cli() instanceof AgentPlan.Claude claude && !claude.shell());
    }

    private AgentEnvironment environment(AgentPlan plan, Handover handover) throws RunFailure {
        return AgentEnvironment.assemble(containerEnvironment, plan, handover, mask);
    }

    private Path directory(AgentPlan plan) {
        return paths.workspace().resolve(plan.directory());
    }
}
