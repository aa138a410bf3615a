package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.LintProblem;
import dev.postern.cli.files.Linter;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.output.OutputFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "lint",
        description = {
            "Validate manifests without a cluster.",
            "It applies the CRDs' schemas and the operator's rules, and exits with 1 if it finds a problem."
        },
        footer = "%nExamples:%n  kubectl agent lint recipes/%n  kubectl kustomize . | kubectl agent lint -")
final class LintCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files, directories, or - for stdin. Objects that are not Postern's are skipped.")
    private List<String> files = new ArrayList<>();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws IOException {
        ManifestFiles manifests = ManifestFiles.read(files);
        List<LintProblem> problems = Linter.lint(manifests, Chart.defaults().pods());
        if (format.isSet()) {
            format.print(terminal(), problems);
        } else {
            problems.forEach(problem -> terminal().println(problem.describe()));
            terminal()
                    .printNote("Objects checked: " + manifests.objectCount() + ". Problems: " + problems.size() + ".");
        }
        return problems.isEmpty() ? 0 : 1;
    }
}
