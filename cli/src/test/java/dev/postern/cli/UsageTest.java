package dev.postern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.cli.commands.RootCommand;
import dev.postern.cli.output.Terminal;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class UsageTest {
    static Stream<String> commands() {
        Terminal unused =
                new Terminal(new PrintWriter(Writer.nullWriter()), new PrintWriter(Writer.nullWriter()), false);
        return new CommandLine(new RootCommand(unused))
                .getSubcommands().keySet().stream().filter(name -> !name.matches("help|__complete"));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithAnExample(String command) {
        PluginResult help = PluginResult.of(command, "--help");

        assertThat(help.exitCode()).isZero();
        assertThat(help.output()).startsWith("Usage: kubectl agent ").contains("--namespace", "\nExample");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cost --month 2027-13",
                "cost --by bogus",
                "list --archived --since yesterday",
                "list --archived --limit 0",
                "list --recipe fixer"
            })
    void aWrongFlagExitsWith2(String arguments) {
        assertThat(PluginResult.of(arguments.split(" ")).exitCode()).isEqualTo(2);
    }

    @Test
    void aUsageErrorExitsWith2AndPointsToTheHelp() {
        assertThat(PluginResult.of("logs"))
                .isEqualTo(new PluginResult(
                        2, "error: Missing required parameter: 'AGENT'\nFor usage, run: kubectl agent logs --help\n"));
        assertThat(PluginResult.of().exitCode()).isEqualTo(2);
        assertThat(PluginResult.of().output()).contains("Commands:", "redeliver");
    }
}
