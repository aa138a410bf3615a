package dev.postern.supervisor;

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
import dev.postern.common.secrets.SecretMasker;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.output.ResultValidator;
import dev.postern.supervisor.output.Transcript;
import dev.postern.supervisor.output.WatchedFile;
import dev.postern.supervisor.process.AgentProcess;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.ProxySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
        CliRun run = cli.newRun(new RunContext(plan.cli(), plan.output(), paths, interruption::complete));
        AgentEnvironment environment = gateway == null
                ? container.agent()
                : gateway.open(
                        cli, run.allowedModels(container.agent().variables()), container, interruption::complete);
        ProxySettings.writeForBuildTools(environment.variables());
        Optional<ResultValidator> validator = ResultValidator.of(plan);
        Invocation invocation = run.prepare(task(environment, validator), environment);

        events.emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.STARTED, cli.id()));
        Transcript transcript =
                new Transcript(events, masker, plan.output(), cli.capabilities().contains(Capability.MODEL_CALLS));
        AgentProcess process = AgentProcess.start(invocation, transcript, run::observe);
        onStarted.run();
        interruptAtDeadline();
        AgentOutcome reported = run.outcome(process.awaitEnd(interruption));

        // A failure at the gateway overrides an interruption, which overrides what the CLI reported.
        AgentOutcome outcome = interruption.getNow(validated(reported, validator));
        if (outcome.equals(overdue())) {
            outcome = run.failureBeingRetried()
                    .map(failure -> AgentOutcome.failed(
                            AgentOutcome.DEADLINE_EXIT_CODE,
                            "the agent reached its deadline while " + failure
                                    + "; check the provider's status and your usage limits"))
                    .orElse(outcome);
        }
        if (gateway != null) {
            outcome = gateway.finish().map(AgentOutcome::failed).orElse(outcome);
        }
        transcript.close(outcome);
        plan.output().watch().forEach(watch -> events.emit(WatchedFile.read(paths.workspace(), watch, masker)));
        return outcome;
    }

    private AgentTask task(AgentEnvironment environment, Optional<ResultValidator> validator) throws IOException {
        return new AgentTask(
                Files.readString(paths.prompt()),
                AgentInstructions.compose(directory(), plan.delivery(), canCommit(environment)),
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
