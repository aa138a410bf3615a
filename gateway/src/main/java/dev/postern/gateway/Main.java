package dev.postern.gateway;

import dev.postern.common.net.JdkNetworking;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;

/** The entry point of the gateway container, which {@code ai-agent-gateway} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        JdkNetworking.configure();
        // The server writes a reply's headers and its first event separately, and the second would wait for an ACK.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        new Gateway(PodPaths.ofThisProcess(), new EventLog(System.out), System.getenv()).run();
        System.exit(0);
    }
}
