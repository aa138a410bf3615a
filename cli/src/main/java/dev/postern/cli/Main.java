package dev.postern.cli;

import dev.postern.common.RunFailure;
import io.fabric8.kubernetes.client.KubernetesClientException;
import picocli.CommandLine;

@CommandLine.Command(
        name = "kubectl-agent",
        description = "Runs coding agents with Postern, and follows them to their pull requests.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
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
public final class Main {
    @CommandLine.Mixin
    final ClusterConnection connection = new ClusterConnection();

    final Terminal terminal;

    Main(Terminal terminal) {
        this.terminal = terminal;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"kubectl-agent " + Chart.version()};
        }
    }

    public static void main(String[] args) {
        System.exit(new Main(Terminal.ofThisProcess()).execute(args));
    }

    int execute(String... args) {
        return new CommandLine(this)
                // A parameter's value may be @file, which is ours to read.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExecutionExceptionHandler((failure, _, _) -> {
                    terminal.error(explain(failure));
                    return 1;
                })
                .execute(args);
    }

    static String explain(Exception failure) {
        return failure instanceof KubernetesClientException refused && refused.getStatus() != null
                ? "the cluster answered: " + refused.getStatus().getMessage()
                : RunFailure.describe(failure);
    }
}
