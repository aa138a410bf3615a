package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.OutputFormat;
import dev.postern.client.runs.ArchivedRuns;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.RunRecord;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "record",
        description = {
            "Show the archive's record of a run: who started it, its recipe, its prompt and its result.",
            "The logs and agent.status.report hold the agent's own words, which nothing has verified."
        },
        footer = "%nExamples:%n  kubectl agent record fix-x7k2p%n  kubectl agent record fix-x7k2p --log verifier")
final class RecordCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "AGENT",
            description = "The name of an Agent, or its uid. If several have had the name, it means the newest.")
    private String name = "";

    @CommandLine.Option(
            names = "--log",
            paramLabel = "init|agent|verifier|courier",
            description =
                    "Print the whole log of this container instead. That of the verifier has the output of the checks.")
    private @Nullable String container;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        RunRecord record = cluster().record(name);
        if (container == null) {
            format.print(terminal(), Json.MAPPER.valueToTree(record));
            return 0;
        }
        List<String> logs = record.parts().stream()
                .filter(RunRecord.Part::isLog)
                .map(RunRecord.Part::name)
                .toList();
        if (!logs.contains(container)) {
            throw new RunFailure("the record has no log of the container " + container
                    + (logs.isEmpty() ? "" : ", only of " + String.join(", ", logs)));
        }
        ArchivedRuns.readLines(
                cluster().archive(), record, record.part(container).orElseThrow(), terminal()::println);
        return 0;
    }
}
