package dev.postern.supervisor;

import dev.postern.common.net.JdkNetworking;
import dev.postern.common.process.GracefulShutdown;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.archive.LogUpload;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.LinuxSyscalls;
import dev.postern.supervisor.verifier.Verifier;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * The {@code supervise} script starts this, and passes the container's environment on stdin. With the argument
 * {@code verifier} it runs the verifier, and otherwise the supervisor.
 */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        JdkNetworking.configure();
        LinuxSyscalls.hideFromOtherProcesses();
        LinuxSyscalls.adoptOrphans();
        PodPaths paths = PodPaths.ofThisProcess();
        Map<String, String> environment = ContainerEnvironment.decode(System.in);
        EventLog log = new EventLog(System.out, LogUpload.start(environment));
        if (List.of(args).equals(List.of("verifier"))) {
            System.exit(log.finish(new Verifier(paths, log, environment).run()));
        }
        Supervisor supervisor = new Supervisor(paths, log, environment);
        GracefulShutdown.run(() -> log.finish(supervisor.run()), () -> {
            supervisor.terminate();
            return true;
        });
    }
}
