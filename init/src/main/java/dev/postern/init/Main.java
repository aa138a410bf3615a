package dev.postern.init;

import dev.postern.common.process.GracefulShutdown;
import dev.postern.courier.Courier;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;

/** {@code ai-agent-init} prepares a run, and {@code ai-agent-init courier} delivers it. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        PodPaths paths = PodPaths.ofThisProcess();
        EventLog log = new EventLog(System.out);
        switch (String.join(" ", args)) {
            case "" -> System.exit(new Init(paths, log).run());
            case "courier" -> {
                Courier courier = new Courier(paths, log);
                GracefulShutdown.run(courier::run, courier::stop);
            }
            default -> {
                System.err.println("usage: ai-agent-init [courier]");
                System.exit(2);
            }
        }
    }
}
