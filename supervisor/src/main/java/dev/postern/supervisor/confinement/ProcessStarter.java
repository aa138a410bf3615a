package dev.postern.supervisor.confinement;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Starts every process that runs beside the agent, since the agent could take control of any of them. */
public interface ProcessStarter {
    ProcessStarter UNCONFINED = task -> Thread.ofPlatform().daemon().start(task);

    /** Runs the task on a new thread. */
    void startThread(Runnable task);

    /** Whether a confined process has asked for an IP socket, so that its failure may be due to the closed network. */
    default boolean hasOpenedSockets() {
        return false;
    }

    /** @param start runs on a thread of its own, whose properties the process inherits */
    default Process start(Callable<Process> start) throws IOException {
        FutureTask<Process> started = new FutureTask<>(start);
        startThread(started);
        try {
            return started.get();
        } catch (ExecutionException e) {
            throw new IOException(RunFailure.describe(requireNonNullElse(e.getCause(), e)), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
