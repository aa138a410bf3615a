package dev.postern.courier;

import dev.postern.common.net.JdkNetworking;
import dev.postern.common.process.GracefulShutdown;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;

/** The entry point of the courier container, which {@code ai-agent-init courier} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        JdkNetworking.configure();
        Courier courier = new Courier(PodPaths.ofThisProcess(), new EventLog(System.out));
        GracefulShutdown.run(courier::run, courier::stop);
    }
}
