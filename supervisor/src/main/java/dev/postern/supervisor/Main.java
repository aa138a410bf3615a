package dev.postern.supervisor;

import dev.postern.protocol.EventLog;
import dev.postern.protocol.PodPaths;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Started by the {@code supervise} script, which passes the container's environment on stdin. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        Linux.hideFromOtherProcesses();
        Linux.adoptOrphans();
        Supervisor supervisor =
                new Supervisor(PodPaths.ofThisProcess(), new EventLog(System.out), AgentEnvironment.decode(System.in));

        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        // SIGTERM, SIGINT and SIGHUP arrive here, and the run still gets its orderly end.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            supervisor.terminate();
            Runtime.getRuntime().halt(exitCode.join());
        }));
        try {
            exitCode.complete(supervisor.run());
        } finally {
            exitCode.complete(1);
        }
        System.exit(exitCode.join());
    }
}
