package dev.postern.supervisor.confinement;

import dev.postern.common.RunFailure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/**
 * Starts processes that can reach only the pod's loopback interface. A seccomp filter belongs to a thread and is inherited
 * by all that it starts, so one thread has the filter, and the rest of the supervisor does not.
 */
public final class Confinement implements ProcessStarter {
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int SET_MODE_FILTER = 1;

    /** With this, a signal no longer interrupts a call that the supervisor is answering. It needs Linux 5.19. */
    private static final int WAIT_KILLABLE = 32;

    private final ExecutorService filtered = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("confined").factory());
    private final SocketRequests requests;

    /** Fails if the kernel or the container runtime cannot confine a process. */
    public Confinement() throws RunFailure {
        requests = new SocketRequests(call(Confinement::installFilter, "a seccomp filter with a listener"));
        Thread.ofPlatform().daemon().name("sockets").start(requests);
        call(Confinement::trySocket, "to pass a socket to a filtered process");
    }

    /** The first request was the constructor's own trial. */
    @Override
    public boolean hasOpenedSockets() {
        return requests.count() > 1;
    }

    private int call(ToIntFunction<Kernel> step, String what) throws RunFailure {
        int result = CompletableFuture.supplyAsync(() -> step.applyAsInt(new Kernel()), filtered)
                .join();
        if (result < 0) {
            throw new RunFailure(
                    "the agent cannot be confined to its pod, because the node refused " + what + " (error " + -result
                            + "). That needs Linux 5.14 and a runtime such as runc or crun. To run with only the NetworkPolicy, set network.unrestricted in the recipe, or run.network.unrestricted in the chart");
        }
        return result;
    }

    private static int installFilter(Kernel kernel) {
        long program = BpfInstruction.toNative(SocketFilter.program(Architecture.CURRENT))
                .address();
        kernel.call(Architecture.CURRENT.prctl, PR_SET_NO_NEW_PRIVS, 1, 0);
        int listener = kernel.call(
                Architecture.CURRENT.seccomp, SET_MODE_FILTER, SocketFilter.NEW_LISTENER | WAIT_KILLABLE, program);
        return listener == -Kernel.EINVAL
                ? kernel.call(Architecture.CURRENT.seccomp, SET_MODE_FILTER, SocketFilter.NEW_LISTENER, program)
                : listener;
    }

    private static int trySocket(Kernel kernel) {
        int socket = kernel.call(Architecture.CURRENT.socket, SocketFilter.AF_INET, SocketFilter.SOCK_STREAM, 0);
        return socket < 0 ? socket : kernel.close(socket);
    }

    @Override
    public void startThread(Runnable task) {
        filtered.execute(() -> Thread.ofPlatform().daemon().start(task));
    }
}
