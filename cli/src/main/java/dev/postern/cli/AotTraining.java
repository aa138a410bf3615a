package dev.postern.cli;

import dev.postern.cli.output.Terminal;
import dev.postern.common.net.JdkNetworking;

/** Runs several commands in one JVM while the plugin is built, so that its AOT cache holds the classes of them all. */
public final class AotTraining {
    private AotTraining() {}

    /** Each argument is a command line. A command that fails has still loaded its classes. */
    public static void main(String[] commands) {
        JdkNetworking.configure();
        for (String command : commands) {
            new Main(Terminal.ofThisProcess()).execute(command.split(" ", -1));
        }
        System.exit(0);
    }
}
