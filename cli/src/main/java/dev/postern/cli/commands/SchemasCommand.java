package dev.postern.cli.commands;

import dev.postern.cli.files.Schemas;
import dev.postern.crds.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine;

@CommandLine.Command(name = "schemas", description = "Writes a JSON Schema of each kind, for editors.")
final class SchemasCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "FOLDER")
    private Path folder = Path.of(".");

    @Override
    public Integer call() throws IOException {
        Files.createDirectories(folder);
        for (String kind : Schemas.KINDS) {
            Files.writeString(
                    folder.resolve(kind.toLowerCase(Locale.ROOT) + "_" + Api.VERSION + ".json"),
                    Schemas.of(kind).toPrettyString() + "\n");
        }
        return 0;
    }
}
