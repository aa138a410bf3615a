package dev.postern.cli.commands;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.output.Terminal;
import picocli.CommandLine;

/** Lists the plugin's commands, and holds what they share. */
@CommandLine.Command(
        name = "kubectl agent",
        description = "Start and follow runs of coding agents, recover their work, and check your configuration.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        abbreviateSynopsis = true,
        optionListHeading = "%nFlags:%n",
        parameterListHeading = "%nArguments:%n",
        commandListHeading = "%nCommands:%n",
        versionProvider = RootCommand.Version.class,
        subcommands = {
            RunCommand.class,
            ListCommand.class,
            LogsCommand.class,
            CancelCommand.class,
            ContinueCommand.class,
            RetryCommand.class,
            RedeliverCommand.class,
            DiffCommand.class,
            RecordCommand.class,
            CostCommand.class,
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
