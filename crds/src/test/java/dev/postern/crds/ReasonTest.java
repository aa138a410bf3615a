package dev.postern.crds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReasonTest {
    @Test
    void theManualExplainsEveryReason() throws IOException {
        StringBuilder manual = new StringBuilder();
        try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
            for (Path page : pages.filter(page -> page.toString().endsWith(".md") && !page.endsWith("reference.md"))
                    .toList()) {
                manual.append(Files.readString(page));
            }
        }

        assertThat(Reason.values())
                .filteredOn(reason -> manual.indexOf("`" + reason + "`") < 0)
                .isEmpty();
    }
}
