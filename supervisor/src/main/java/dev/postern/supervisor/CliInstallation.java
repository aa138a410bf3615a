package dev.postern.supervisor;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.ModelCli;
import dev.postern.protocol.plan.PodPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The CLIs that init staged, or those of the agent image. */
record CliInstallation(PodPaths paths) {
    Path of(ModelCli.Kind cli) throws RunFailure {
        return Stream.of(paths.stage(), paths.installation())
                .map(root -> root.resolve("cli").resolve(cli.id()))
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() -> new RunFailure(
                        "the agent image does not carry " + cli.title() + ": build it with " + cli.id() + " in CLIS"));
    }
}
