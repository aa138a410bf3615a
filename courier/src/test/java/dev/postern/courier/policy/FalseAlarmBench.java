package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.courier.CourierFixture;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Searches other people's source trees for credentials, and commits each as new work under the default policy. */
class FalseAlarmBench extends CourierFixture {
    private static final SecretScanner SEARCH = new SecretScanner(SecretFormat.WELL_KNOWN);

    static List<Path> npmTrees() throws IOException {
        return trees(false);
    }

    static List<Path> debianTrees() throws IOException {
        return trees(true);
    }

    private static List<Path> trees(boolean ofDebian) throws IOException {
        try (Stream<Path> trees = Files.list(Path.of(System.getenv("CORPUS")))) {
            return trees.filter(tree -> tree.getFileName().toString().startsWith("debian_") == ofDebian)
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("npmTrees")
    void theTreesThatThePatternsWereTunedOnPass(Path tree) throws IOException {
        assertThat(printFindings(tree)).isZero();
        assertThat(deliver(tree).reason()).isNull();
    }

    /** Some of these hold real keys for their tests, so a reader must judge each finding. */
    @ParameterizedTest
    @MethodSource("debianTrees")
    void anyOtherTreeIsDeliveredOnlyWithoutFindings(Path tree) throws IOException {
        int findings = printFindings(tree);
        Event.Delivery event = deliver(tree);

        if (event.url() == null) {
            assertThat(event.reason()).startsWith("refused by policy");
        } else {
            assertThat(findings).isZero();
        }
    }

    private Event.Delivery deliver(Path tree) throws IOException {
        Event.Delivery event = run.run("cp -r '" + tree + "' vendor; git add -Af; git commit -qm Vendor");
        System.out.printf("BENCH %s: %s%n", tree.getFileName(), requireNonNullElse(event.reason(), "delivered"));
        return event;
    }

    private static int printFindings(Path tree) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(tree)) {
            files = all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .sorted()
                    .toList();
        }
        int findings = 0;
        long lines = 0;
        for (Path file : files) {
            byte[] content = Files.readAllBytes(file);
            String text = new String(content, ISO_8859_1);
            lines += text.contains("\0") ? 0 : text.lines().count();
            for (SecretScanner.Finding finding : SEARCH.find(content)) {
                findings++;
                System.out.printf(
                        "BENCH %s: %s in %s:%d%n",
                        tree.getFileName(), finding.match(), tree.relativize(file), finding.line());
            }
        }
        System.out.printf(
                "BENCH %s: %d files, %d lines, %d findings%n", tree.getFileName(), files.size(), lines, findings);
        return findings;
    }
}
