package dev.postern.supervisor;

import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.hosts.AllowedHosts;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.confinement.Confinement;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.output.ResultValidator;
import dev.postern.supervisor.output.Transcript;
import dev.postern.supervisor.output.WatchedFile;
import dev.postern.supervisor.process.AgentProcess;
import dev.postern.supervisor.process.BuildToolProxies;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.ProxySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the agent's CLI to its end, and decides the outcome.
 *
 * @param interruption completed by whatever ends the agent early
 */
record AgentRunner(
        AgentPlan plan,
        PodPaths paths,
        ProcessStarter starter,
        EventPublisher events,
        SecretMasker masker,
        CompletableFuture<AgentOutcome> interruption,
        Runnable onStarted) {

    Path directory() {
        return paths.workspace().resolve(plan.directory());
    }

    boolean canCommit(AgentEnvironment environment) {
        return environment.findProgram("git").isPresent() && plan.cli().tools().shell();
    }

    AgentOutcome run(ContainerEnvironment container, @Nullable GatewayConnection gateway)
            throws RunFailure, IOException {
        AgentCli cli = AgentClis.byId(plan.cli().id());
        checkProviderIsAllowed(cli, container.agent());
        AllowedModels models =
                newRun(cli, plan.cli()).allowedModels(container.agent().variables());
        GatewayConnection.Services services = gateway == null
                ? GatewayConnection.Services.none(container.agent())
                : gateway.open(cli, models, container, interruption::complete);
        CliRun run = newRun(cli, plan.cli().withRemoteServers(services.mcpServers()));
        AgentEnvironment environment = withProxy(services);
        Optional<ResultValidator> validator = ResultValidator.of(plan);
        Invocation invocation = run.prepare(task(environment, validator), environment);

        events.emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, cli.id()));
        Transcript transcript =
                new Transcript(events, masker, plan.output(), cli.capabilities().contains(Capability.MODEL_CALLS));
        AgentProcess process = AgentProcess.start(invocation, starter, transcript, run::observe);
        onStarted.run();
        interruptAtDeadline();
        AgentOutcome reported = run.outcome(process.awaitEnd(interruption));

        // A failure at the gateway overrides an interruption, which overrides what the CLI reported.
        AgentOutcome outcome = interruption.isDone()
                ? interrupted(run)
                : validated(gateway == null ? withNetworkAdvice(reported) : reported, validator);
        if (gateway != null) {
            outcome = gateway.finish().map(AgentOutcome::failed).orElse(outcome);
        }
        transcript.close(outcome);
        plan.output().watch().forEach(watch -> events.emit(WatchedFile.read(paths.workspace(), watch, masker)));
        return outcome;
    }

    private AgentEnvironment withProxy(GatewayConnection.Services services) throws IOException {
        boolean isConfined = plan.allowedHosts() != null;
        return BuildToolProxies.configure(
                isConfined
                        ? ProxySettings.onlyThrough(services.proxy(), services.environment())
                        : services.environment(),
                isConfined);
    }

    private AgentOutcome interrupted(CliRun run) {
        AgentOutcome outcome = interruption.join();
        return run.failureBeingRetried()
                .filter(_ -> outcome.equals(overdue()))
                .map(failure -> AgentOutcome.failed(
                        AgentOutcome.DEADLINE_EXIT_CODE,
                        "the agent reached its deadline while " + failure
                                + "; check the provider's status and your usage limits"))
                .orElse(outcome);
    }

    /** In a run without a proxy, nothing else says that a connection was refused. */
    private AgentOutcome withNetworkAdvice(AgentOutcome reported) {
        return reported.failure() != null
                        && starter instanceof Confinement confinement
                        && confinement.hasOpenedSockets()
                ? AgentOutcome.failed(
                        reported.exitCode(),
                        reported.failure()
                                + "; if it needs a host outside its pod, add that to the recipe's network.allow")
                : reported;
    }

    /** The operator makes the same check, but cannot see a switch in the image or in envFrom. */
    private void checkProviderIsAllowed(AgentCli cli, AgentEnvironment environment) throws RunFailure {
        Optional<ProviderSwitch> providerSwitch = cli.providerSwitch(environment.variables());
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

    private CliRun newRun(AgentCli cli, CliPlan cliPlan) {
        return cli.newRun(new RunContext(cliPlan, plan.output(), paths, interruption::complete));
    }

    private AgentTask task(AgentEnvironment environment, Optional<ResultValidator> validator) throws IOException {
        return new AgentTask(
                Files.readString(paths.prompt()),
                AgentInstructions.compose(directory(), plan.allowedHosts(), plan.delivery(), canCommit(environment)),
                validator.map(ResultValidator::schema).orElse(null),
                directory());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // completeOnTimeout returns the same future.
    private void interruptAtDeadline() {
        interruption.completeOnTimeout(overdue(), plan.deadlineSeconds(), TimeUnit.SECONDS);
    }

    private AgentOutcome overdue() {
        return AgentOutcome.failed(
                AgentOutcome.DEADLINE_EXIT_CODE,
                "the agent ran past its deadline of "
                        + Duration.ofSeconds(plan.deadlineSeconds()).toMinutes()
                        + " min; raise the Station's deadlineMinutes, or give the agent a smaller task");
    }

    private static AgentOutcome validated(AgentOutcome reported, Optional<ResultValidator> validator) {
        return reported.failure() == null && validator.isPresent()
                ? validator.get().validate(reported)
                : reported;
    }
}
