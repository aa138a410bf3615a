package dev.postern.supervisor;

import dev.postern.common.net.JdkNetworking;
import dev.postern.common.process.GracefulShutdown;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.LinuxSyscalls;
import java.io.IOException;

/** Started by the {@code supervise} script, which passes the container's environment on stdin. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        JdkNetworking.configure();
        LinuxSyscalls.hideFromOtherProcesses();
        LinuxSyscalls.adoptOrphans();
        Supervisor supervisor = new Supervisor(
                PodPaths.ofThisProcess(), new EventLog(System.out), ContainerEnvironment.decode(System.in));
        GracefulShutdown.run(supervisor::run, () -> {
            supervisor.terminate();
            return true;
        });
    }
}
