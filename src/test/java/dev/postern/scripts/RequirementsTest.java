package dev.postern.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs dev/requirements with stand-ins for uname and docker, which describe another machine. */
class RequirementsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
Darwin | 28.0.1   | true  | Docker Desktop | images         |
Darwin | 28.0.1   | true  | Docker Desktop | images cluster | Linux, which the local cluster
Darwin |          | true  |                | images         | a running Docker
Linux  | 20.10.24 | false | Debian         | images cluster |
Linux  | 26.1.5   | false | Debian         | images         | Docker's plugin buildx
Linux  | 28.0.1   | true  | Docker Desktop | cluster        | Docker Engine for the local cluster
""")
    void namesWhatAMachineLacks(
            String system,
            String docker,
            boolean hasBuildx,
            String engine,
            String groups,
            String lacks,
            @TempDir Path folder)
            throws IOException {
        String dockerScript = docker == null
                ? "false"
                : "case $1 in version) echo %s;; buildx) %s;; info) echo '%s';; esac"
                        .formatted(docker, hasBuildx, engine);
        for (Map.Entry<String, String> program : Map.of(
                        "uname", "echo " + system, "docker", dockerScript, "micromamba", "")
                .entrySet()) {
            Files.writeString(folder.resolve(program.getKey()), "#!/bin/sh\n" + program.getValue());
        }

        Command result = Command.run(
                folder,
                Map.of(),
                "bash",
                "-c",
                "chmod +x *; PATH=$PWD:$PATH " + ProjectFiles.path("dev/requirements") + " " + groups);

        assertThat(result.output()).contains(lacks == null ? "" : lacks);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(lacks == null ? 0 : 1);
    }
}
