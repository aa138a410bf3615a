package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Commits other people's source trees as new work under the default policy, all of which must pass. */
class FalseAlarmBench extends ForgeFixture {
    static List<Path> trees() throws IOException {
        try (Stream<Path> trees = Files.list(Path.of(System.getenv("CORPUS")))) {
            return trees.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("trees")
    void passes(Path tree) throws IOException {
        Event.Delivery event = run.run("cp -r '" + tree + "' vendor; git add -Af; git commit -qm Vendor");

        assertThat(event.reason()).isNull();
        System.out.printf(
                "BENCH %s: %d files, %d lines, no alarm%n",
                tree.getFileName(), event.change().files(), event.change().additions());
    }
}
