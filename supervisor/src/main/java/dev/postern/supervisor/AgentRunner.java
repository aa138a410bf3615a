package dev.postern.supervisor;

import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Guidance;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.hosts.AllowedHosts;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.supervisor.connection.GatewayConnection;
import dev.postern.supervisor.guidance.RepositoryGuidance;
import dev.postern.supervisor.output.OutputLines;
import dev.postern.supervisor.output.ResultValidator;
import dev.postern.supervisor.output.Transcript;
import dev.postern.supervisor.output.WatchedFile;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.ProcessTree;
import dev.postern.supervisor.process.ShellRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the agent's CLI, once for each round, and decides each outcome. */
final class AgentRunner {
    private final RunServices services;
    private final AgentPlan plan;
    private final AgentCli cli;
    private final CliRun run;
    private final AgentEnvironment environment;
    private final @Nullable GatewayConnection gateway;
    private final Transcript transcript;
    private final Optional<ResultValidator> validator;
    private boolean hasStarted;

    /** Opens the gateway, and starts the clock for the run's deadline. */
    AgentRunner(
            AgentPlan plan, RunServices services, ContainerEnvironment container, @Nullable GatewayConnection gateway)
            throws RunFailure, IOException {
        this.plan = plan;
        this.services = services;
        this.gateway = gateway;
        this.cli = AgentClis.byId(plan.cli().id());
        checkProviderIsAllowed(container.agent());
        AllowedModels models =
                newRun(plan.cli()).allowedModels(container.agent().variables());
        GatewayConnection.Services offered = gateway == null
                ? GatewayConnection.Services.none(container.agent())
                : gateway.open(cli, models, container, services.interruption()::complete);
        this.run = newRun(plan.cli().withRemoteServers(offered.mcpServers()));
        this.environment =
                ContainerEnvironment.withProxy(offered.environment(), plan.allowedHosts() != null, offered.proxy());
        this.validator = ResultValidator.of(plan);
        this.transcript = new Transcript(services.events(), services.masker(), plan.output(), callsModel());
        var _ = services.interruption().completeOnTimeout(overdue(), plan.deadlineSeconds(), TimeUnit.SECONDS);
    }

    Path directory() {
        return services.paths().workspace().resolve(plan.directory());
    }

    boolean canCommit() {
        return environment.findProgram("git").isPresent() && plan.cli().tools().shell();
    }

    boolean hasStarted() {
        return hasStarted;
    }

    @Nullable
    Double costUsd() {
        return gateway == null ? null : gateway.costUsd();
    }

    /** Runs commands with the agent's own environment and confinement. */
    ShellRunner shell() {
        return new ShellRunner(
                directory(),
                environment,
                services.starter(),
                transcript,
                services.masker(),
                "the Station's container agent");
    }

    /** @param promptNotes what init has to add to the prompt */
    AgentOutcome runFirstRound(AgentInstructions.BranchState branch, String promptNotes)
            throws RunFailure, IOException {
        AgentTask task = new AgentTask(
                Files.readString(services.paths().prompt()) + promptNotes,
                new AgentInstructions(plan, directory(), canCommit(), branch).compose(),
                callsModel() ? RepositoryGuidance.read(directory(), plan.skills()) : Guidance.NONE,
                validator.map(ResultValidator::schema).orElse(null),
                directory(),
                Stream.of(services.paths().inputs())
                        .filter(folder ->
                                Files.isDirectory(folder) && !directory().startsWith(folder))
                        .toList());
        Invocation invocation = run.prepare(task, environment);
        services.events().emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, cli.id()));
        return run(invocation);
    }

    AgentOutcome runLaterRound(int round, String feedback) {
        try {
            Invocation invocation = run.resume(round, feedback);
            Optional.ofNullable(gateway).ifPresent(GatewayConnection::resume);
            return run(invocation);
        } catch (RunFailure | IOException e) {
            return AgentOutcome.failed("round " + round + " could not start: " + RunFailure.describe(e));
        }
    }

    /** Call this once, after the last round. */
    void finish() {
        Optional.ofNullable(gateway).ifPresent(GatewayConnection::finish);
        if (hasStarted) {
            plan.output()
                    .watch()
                    .forEach(watch -> services.events()
                            .emit(WatchedFile.read(services.paths().workspace(), watch, services.masker())));
        }
    }

    private AgentOutcome run(Invocation invocation) throws RunFailure {
        // The CLI's lines are observed unmasked, because the courier must see a secret in the summary to refuse it.
        Consumer<String> observer = run::observe;
        ProcessTree process = ProcessTree.start(
                invocation,
                services.starter(),
                stdout -> OutputLines.read(stdout, observer.andThen(transcript::fromStdout)),
                stderr -> OutputLines.read(stderr, transcript::fromStderr));
        hasStarted = true;
        AgentOutcome reported = run.outcome(process.awaitEnd(services.interruption()));

        // A failure at the gateway overrides an interruption, which overrides what the CLI reported.
        AgentOutcome outcome = services.interruption().isDone() ? interrupted() : validated(reported);
        if (gateway != null) {
            outcome = gateway.suspend().map(AgentOutcome::failed).orElse(outcome);
        }
        transcript.endRound(outcome);
        return outcome;
    }

    private AgentOutcome interrupted() {
        AgentOutcome outcome = services.interruption().join();
        return run.failureBeingRetried()
                .filter(_ -> outcome.exitCode() == AgentOutcome.DEADLINE_EXIT_CODE)
                .map(failure -> AgentOutcome.failed(
                        AgentOutcome.DEADLINE_EXIT_CODE,
                        "the agent reached its deadline while " + failure
                                + "; check the provider's status and your usage limits"))
                .orElse(outcome);
    }

    private AgentOutcome validated(AgentOutcome reported) {
        return reported.failure() == null
                ? validator.map(found -> found.validate(reported)).orElse(reported)
                : AgentOutcome.failed(reported.exitCode(), withAdviceIfItTriedToConnect(reported.failure()));
    }

    /** Returns what the agent said to people in its report, if it was asked for one. */
    AgentReply replyIn(AgentOutcome outcome) {
        return validator.map(found -> found.replyIn(outcome)).orElse(AgentReply.NONE);
    }

    /** @param failure that of a process in this container */
    String withAdviceIfItTriedToConnect(String failure) {
        return services.starter().hasOpenedSockets() ? withNetworkAdvice(failure) : failure;
    }

    /** In a run without a proxy, nothing else says that a connection was refused. */
    String withNetworkAdvice(String failure) {
        return gateway == null && plan.allowedHosts() != null
                ? failure + "; if it needs a host outside its pod, add that to the recipe's network.allow"
                : failure;
    }

    /** The operator makes the same check, but cannot see a switch in the image or in envFrom. */
    private void checkProviderIsAllowed(AgentEnvironment given) throws RunFailure {
        Optional<ProviderSwitch> providerSwitch = cli.providerSwitch(given.variables());
        if (plan.allowedHosts() != null && providerSwitch.isPresent()) {
            Optional<String> advice = providerSwitch
                    .get()
                    .hosts()
                    .advice(AllowedHosts.parse(plan.allowedHosts(), List.of()).rules());
            if (advice.isPresent()) {
                throw new RunFailure(providerSwitch.get().variable() + " bypasses the gateway, so " + advice.get());
            }
        }
    }

    private boolean callsModel() {
        return cli.capabilities().contains(Capability.MODEL_CALLS);
    }

    private CliRun newRun(CliPlan cliPlan) {
        RunContext.Starter starter = invocation -> services.starter().start(invocation::start);
        return cli.newRun(
                new RunContext(cliPlan, plan.output(), services.paths(), starter, services.interruption()::complete));
    }

    private AgentOutcome overdue() {
        return AgentOutcome.failed(
                AgentOutcome.DEADLINE_EXIT_CODE,
                "the agent ran past its deadline of "
                        + Duration.ofSeconds(plan.deadlineSeconds()).toMinutes()
                        + " min; raise the Station's deadlineMinutes, or give the agent a smaller task");
    }
}
