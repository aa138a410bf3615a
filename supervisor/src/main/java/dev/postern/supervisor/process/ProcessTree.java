package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.Invocation;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An untrusted process, such as the agent's CLI or a check, and everything that it starts. A container runs one at a time. */
public final class ProcessTree {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(5);

    /** For a run that is cancelled or has lost its model, which must end within seconds. */
    private static final Duration SHORT_GRACE = Duration.ofSeconds(3);

    private final Process process;
    private final Thread reaper;
    private final List<Thread> readers;

    private ProcessTree(Process process, Thread reaper, List<Thread> readers) {
        this.process = process;
        this.reaper = reaper;
        this.readers = readers;
    }

    public static ProcessTree start(
            Invocation invocation, ProcessStarter starter, Consumer<InputStream> stdout, Consumer<InputStream> stderr)
            throws RunFailure {
        // The agent runs at a low priority, so that a busy build cannot delay a checkpoint. A priority counts
        // only among the processes of one container, so the agent's share of the node's CPU is unchanged.
        Process process = TimeLimit.call(
                START_TIMEOUT,
                "starting " + invocation.command().getFirst(),
                () -> starter.start(() -> {
                    LinuxSyscalls.lowerPriorityOfThisThread();
                    return invocation.start();
                }));
        startDaemon(() -> writeInput(process, invocation.input()));
        return new ProcessTree(
                process,
                startDaemon(() -> LinuxSyscalls.reapAllBut(process.pid())),
                List.of(
                        startDaemon(() -> stdout.accept(process.getInputStream())),
                        startDaemon(() -> stderr.accept(process.getErrorStream()))));
    }

    /** Returns the first process's exit code, once none of its descendants is left to touch a file or hold a port. */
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
            // The reaper could otherwise collect the next process, whose exit code the JDK would then report as 0.
            reaper.join();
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
            // The process ended without reading all of its input, and its exit code says why.
        }
    }

    private static Thread startDaemon(Runnable task) {
        return Thread.ofPlatform().daemon().start(task);
    }
}
