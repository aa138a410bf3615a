package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.Invocation;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.output.OutputLines;
import dev.postern.supervisor.output.Transcript;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The agent's CLI and everything that it starts. */
public final class AgentProcess {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(5);

    /** For a run that is cancelled or has lost its model, which must end within seconds. */
    private static final Duration SHORT_GRACE = Duration.ofSeconds(3);

    private final Process process;
    private final List<Thread> readers;

    private AgentProcess(Process process, List<Thread> readers) {
        this.process = process;
        this.readers = readers;
    }

    public static AgentProcess start(
            Invocation invocation, ProcessStarter starter, Transcript transcript, Consumer<String> observer)
            throws RunFailure {
        // The agent runs at a low priority, so that a busy build cannot delay a checkpoint. A priority counts
        // only among the processes of one container, so the agent's share of the node's CPU is unchanged.
        Process process = TimeLimit.call(
                START_TIMEOUT,
                "starting the agent",
                () -> starter.start(() -> {
                    LinuxSyscalls.lowerPriorityOfThisThread();
                    return invocation.start();
                }));
        startDaemon(() -> writeInput(process, invocation.input()));
        startDaemon(() -> LinuxSyscalls.reapAllBut(process.pid()));
        return new AgentProcess(
                process,
                List.of(
                        // The observer's lines are unmasked, because the courier must see a secret in the summary to
                        // refuse it.
                        startDaemon(() ->
                                OutputLines.read(process.getInputStream(), observer.andThen(transcript::fromStdout))),
                        startDaemon(() -> OutputLines.read(process.getErrorStream(), transcript::fromStderr))));
    }

    /** Returns the CLI's exit code, once no process of the agent is left to touch the clone or the outbox. */
    public int awaitEnd(CompletableFuture<AgentOutcome> interruption) {
        CompletableFuture.anyOf(process.onExit(), interruption).join();
        if (process.isAlive()) {
            Duration grace = interruption.join().exitCode() == AgentOutcome.DEADLINE_EXIT_CODE
                    ? AgentPlan.TERMINATION_GRACE
                    : SHORT_GRACE;
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
            process.onExit()
                    .completeOnTimeout(process, grace.toSeconds(), TimeUnit.SECONDS)
                    .join();
            process.toHandle().destroyForcibly();
        }
        int exitCode = process.onExit().join().exitValue();
        LinuxSyscalls.killDescendants();
        try {
            for (Thread reader : readers) {
                reader.join(DRAIN_TIMEOUT);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return exitCode;
    }

    private static void writeInput(Process process, String input) {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        } catch (IOException _) {
            // The CLI ended without reading all of its input, and its exit code says why.
        }
    }

    private static Thread startDaemon(Runnable task) {
        return Thread.ofPlatform().daemon().start(task);
    }
}
