package dev.postern.cli.commands;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.output.Terminal;
import picocli.CommandLine;

@CommandLine.Command(
        name = "kubectl-agent",
        description = "Runs coding agents with Postern, and follows them to their pull requests.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = RootCommand.Version.class,
        subcommands = {
            RunCommand.class,
            ListCommand.class,
            LogsCommand.class,
            CancelCommand.class,
            RetryCommand.class,
            RedeliverCommand.class,
            DiffCommand.class,
            LintCommand.class,
            RenderCommand.class,
            DoctorCommand.class,
            SchemasCommand.class,
            CompleteCommand.class,
            CommandLine.HelpCommand.class
        })
public final class RootCommand {
    @CommandLine.Mixin
    final ClusterConnection connection = new ClusterConnection();

    final Terminal terminal;

    public RootCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"kubectl-agent " + Chart.version()};
        }
    }
}
