package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.files.ResourceKind;
import dev.postern.cli.files.Schemas;
import dev.postern.common.RunFailure;
import dev.postern.crds.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(
        name = "schemas",
        description = "Write a JSON Schema for each of Postern's kinds, for use in editors.",
        footer = "%nExample:%n  kubectl agent schemas .schemas")
final class SchemasCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "DIRECTORY",
            description = "The directory to write to. It is created if necessary.")
    private Path directory = Path.of(".");

    @Override
    public Integer call() throws RunFailure {
        try {
            Files.createDirectories(directory);
            for (ResourceKind kind : ResourceKind.values()) {
                Files.writeString(
                        directory.resolve(kind.singular() + "_" + Api.VERSION + ".json"),
                        Schemas.of(kind).toPrettyString() + "\n");
            }
        } catch (IOException e) {
            throw new RunFailure("could not write the schemas to the directory " + directory, e);
        }
        return 0;
    }
}
