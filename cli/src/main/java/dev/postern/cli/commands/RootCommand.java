package dev.postern.cli.commands;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.base.CommandContext;
import dev.postern.cli.campaign.CampaignCommand;
import dev.postern.cli.chart.Chart;
import dev.postern.cli.console.ConsoleCommand;
import dev.postern.cli.init.InitCommand;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.Terminal;
import dev.postern.cli.output.UsageFailure;
import java.util.List;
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
            InitCommand.class,
            RunCommand.class,
            ListCommand.class,
            LogsCommand.class,
            CancelCommand.class,
            ContinueCommand.class,
            RetryCommand.class,
            RedeliverCommand.class,
            DiffCommand.class,
            CampaignCommand.class,
            ConsoleCommand.class,
            RecordCommand.class,
            CostCommand.class,
            LintCommand.class,
            RenderCommand.class,
            DoctorCommand.class,
            SchemasCommand.class,
            CompleteCommand.class,
            CommandLine.HelpCommand.class
        })
public final class RootCommand implements CommandContext {
    @CommandLine.Mixin
    private final ClusterConnection connection;

    private final Terminal terminal;

    public RootCommand(Terminal terminal) {
        this(terminal, new ClusterConnection());
    }

    private RootCommand(Terminal terminal, ClusterConnection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    /** Returns the parser of all commands, which prints each failure as a message. */
    public CommandLine commandLine() {
        return new CommandLine(this)
                // AgentOptions reads a parameter's @FILE itself.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExecutionExceptionHandler((failure, _, _) -> {
                    terminal.printError(ErrorMessages.describe(failure));
                    return failure instanceof UsageFailure ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
                });
    }

    @Override
    public int execute(Terminal output, List<String> arguments) {
        return new RootCommand(output, connection).commandLine().execute(arguments.toArray(String[]::new));
    }

    @Override
    public Terminal terminal() {
        return terminal;
    }

    @Override
    public ClusterConnection connection() {
        return connection;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"kubectl-agent " + Chart.version()};
        }
    }
}
