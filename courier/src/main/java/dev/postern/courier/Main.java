package dev.postern.courier;

import dev.postern.common.net.JdkNetworking;
import dev.postern.common.process.GracefulShutdown;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.archive.LogUpload;

/** The entry point of the courier container, which {@code ai-agent-init courier} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        JdkNetworking.configure();
        EventLog log = new EventLog(System.out, LogUpload.start(System.getenv()));
        Courier courier = new Courier(
                PodPaths.ofThisProcess(), log, ArchiveAccess.in(System.getenv()).orElse(null));
        GracefulShutdown.run(() -> log.finish(courier.run()), courier::stop);
    }
}
