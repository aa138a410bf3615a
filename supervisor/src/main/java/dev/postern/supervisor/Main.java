package dev.postern.supervisor;

import dev.postern.protocol.EventLog;
import dev.postern.protocol.OrderlyExit;
import dev.postern.protocol.PodPaths;
import java.io.IOException;

/** Started by the {@code supervise} script, which passes the container's environment on stdin. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        Linux.hideFromOtherProcesses();
        Linux.adoptOrphans();
        Supervisor supervisor =
                new Supervisor(PodPaths.ofThisProcess(), new EventLog(System.out), AgentEnvironment.decode(System.in));
        OrderlyExit.run(supervisor::run, () -> {
            supervisor.terminate();
            return true;
        });
    }
}
