package dev.postern.cli;

import dev.postern.cli.output.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The exit code of a command, and its standard output and standard error together. */
record PluginResult(int exitCode, String output) {
    /** Runs the plugin in this process. */
    static PluginResult of(String... arguments) {
        StringWriter output = new StringWriter();
        int exitCode =
                new Main(new Terminal(new PrintWriter(output), new PrintWriter(output), false)).execute(arguments);
        return new PluginResult(exitCode, output.toString());
    }
}
