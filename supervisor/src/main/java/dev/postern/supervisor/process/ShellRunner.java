package dev.postern.supervisor.process;

import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.Invocation;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.Event;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.output.FailureExcerpt;
import dev.postern.supervisor.output.OutputLines;
import dev.postern.supervisor.output.Transcript;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs a recipe's setup or one of its checks. When a command ends, so does every process that it started.
 *
 * @param resourcesSetting where a user sets this container's memory limit
 */
public record ShellRunner(
        Path directory,
        AgentEnvironment environment,
        ProcessStarter starter,
        Transcript transcript,
        SecretMasker masker,
        String resourcesSetting) {
    private static final String SHELL = "/bin/sh";
    private static final int MAX_OUTPUT_MIB = 100;

    private static final int NOT_FOUND_EXIT_CODE = 127;
    private static final int QUOTED_COMMAND_CHARS = 60;

    /** @param interruption ends the step early */
    public Event.Check run(int round, ShellStep step, CompletableFuture<AgentOutcome> interruption)
            throws RunFailure, IOException {
        if (!Files.isExecutable(Path.of(SHELL))) {
            throw new RunFailure("the Station's image has no " + SHELL + ", which setup and checks need");
        }
        long start = System.nanoTime();
        CompletableFuture<AgentOutcome> stop =
                interruption.copy().completeOnTimeout(overdue(step), step.timeoutSeconds(), TimeUnit.SECONDS);
        for (String command : step.commands()) {
            FailureExcerpt excerpt = new FailureExcerpt(masker);
            long earlierKills = OutOfMemoryKills.count();
            int exitCode = ProcessTree.start(
                            invocation(command),
                            starter,
                            output -> read(output, excerpt, stop),
                            output -> read(output, excerpt, stop))
                    .awaitEnd(stop);
            transcript.flush();
            if (stop.isDone() || exitCode != 0) {
                boolean lackedMemory = OutOfMemoryKills.count() > earlierKills;
                String reason = cause(stop, exitCode, lackedMemory)
                        + (step.name().equals(ShellStep.SETUP) ? " in " + quote(command) : "")
                        + advice(exitCode, lackedMemory);
                // The output of a command that was killed does not explain its end.
                String firstError = stop.isDone() || lackedMemory
                        ? null
                        : excerpt.firstError().orElse(null);
                return new Event.Check(
                        round,
                        step.name(),
                        Event.Lifecycle.Progress.FAILED,
                        secondsSince(start),
                        reason,
                        firstError,
                        excerpt.text());
            }
        }
        return new Event.Check(
                round, step.name(), Event.Lifecycle.Progress.SUCCEEDED, secondsSince(start), null, null, null);
    }

    /** The command gets a session of its own, because scripts often end with {@code kill 0}, which signals their whole process group. */
    private Invocation invocation(String command) {
        return new Invocation(
                List.of(
                        System.getProperty("postern.setsid", "setsid"),
                        SHELL,
                        "-c",
                        "exec \"$0\" -ec -- \"$1\" 2>&1",
                        SHELL,
                        command),
                environment.variables(),
                "",
                directory);
    }

    private void read(InputStream output, FailureExcerpt excerpt, CompletableFuture<AgentOutcome> stop) {
        OutputLines.read(
                output,
                line -> {
                    excerpt.add(line);
                    transcript.fromStderr(line);
                },
                bytes -> {
                    if (bytes > (long) MAX_OUTPUT_MIB << 20) {
                        stop.complete(AgentOutcome.failed("printed more than the limit of " + MAX_OUTPUT_MIB + " MiB"));
                    }
                });
    }

    private static AgentOutcome overdue(ShellStep step) {
        return AgentOutcome.failed("ran past its time limit of "
                + Duration.ofSeconds(step.timeoutSeconds()).toMinutes() + " min");
    }

    private static String cause(CompletableFuture<AgentOutcome> stop, int exitCode, boolean lackedMemory) {
        if (stop.isDone()) {
            return requireNonNull(stop.join().failure());
        }
        return lackedMemory ? "ran out of memory" : "exited with code " + exitCode;
    }

    private String advice(int exitCode, boolean lackedMemory) {
        if (lackedMemory) {
            return " (raise limits.memory in " + resourcesSetting + ")";
        }
        return exitCode == NOT_FOUND_EXIT_CODE
                ? " (a program is missing, which the Station's image or the setup must provide)"
                : "";
    }

    private String quote(String command) {
        return "`" + Text.truncate(Text.singleLine(masker.apply(command)), QUOTED_COMMAND_CHARS) + "`";
    }

    private static long secondsSince(long nanoTime) {
        return Math.round((System.nanoTime() - nanoTime) / 1e9);
    }
}
