package dev.postern.init;

import dev.postern.common.net.JdkNetworking;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;

/** The entry point of the init container, which {@code ai-agent-init} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        JdkNetworking.configure();
        System.exit(new Init(PodPaths.ofThisProcess(), new EventLog(System.out)).run());
    }
}
