package dev.postern.cli.commands;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.Linter;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.files.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "lint",
        description = "Checks manifests by the CRDs' and the operator's own rules. It needs no cluster.")
final class LintCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files or folders, or - for stdin. Other kinds in them are passed over.")
    private List<String> files = new ArrayList<>();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws IOException {
        ManifestFiles manifests = ManifestFiles.read(files);
        List<Problem> problems = new Linter(manifests, Chart.defaults().pods()).problems();
        if (format.isSet()) {
            format.print(terminal(), problems);
        } else {
            problems.forEach(problem -> terminal().line(problem.describe()));
            terminal().aside().line("Objects checked: " + manifests.count() + ". Problems: " + problems.size() + ".");
        }
        return problems.isEmpty() ? 0 : 1;
    }
}
