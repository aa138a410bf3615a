package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.Event;
import dev.postern.protocol.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Commits other people's source trees as new work under the default policy, and prints all that the gate refuses. */
class FalseAlarmBench extends ForgeFixture {
    private static final Pattern REFUSED_PATH = Pattern.compile("\\): (.+) in commit ");

    static List<Path> trees() throws IOException {
        try (Stream<Path> trees = Files.list(Path.of(System.getenv("CORPUS")))) {
            return trees.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("trees")
    void passesInTheEnd(Path tree) throws IOException {
        List<String> allowed = new ArrayList<>();
        while (true) {
            run = newRun();
            run.policy = new Policy(null, null, List.of(), allowed, List.of());
            Event.Delivery event = run.run("cp -r '" + tree + "' vendor; git add -Af; git commit -qm Vendor");
            if (event.url() != null) {
                System.out.printf(
                        "BENCH %s: %d files, %d lines, %d refused%n",
                        tree.getFileName(),
                        event.change().files(),
                        event.change().additions(),
                        allowed.size());
                return;
            }
            System.out.println("BENCH   " + event.reason());
            String rule = "/"
                    + REFUSED_PATH
                            .matcher(event.reason())
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(1);
            assertThat(allowed).doesNotContain(rule);
            allowed.add(rule);
        }
    }
}
