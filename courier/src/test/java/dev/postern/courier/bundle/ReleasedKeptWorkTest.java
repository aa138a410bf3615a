package dev.postern.courier.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.courier.CourierFixture;
import dev.postern.kit.ReleasedFixtures;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReleasedKeptWorkTest extends CourierFixture {
    @Test
    void workThatTheLastReleaseKeptIsRedeliveredWithEveryCommitAndFile() throws IOException {
        JsonNode kept = ReleasedFixtures.agentWithKeptWork().at("/status/delivery/undelivered");
        ReleasedFixtures.restoreRepository(origin);
        Path mount = Files.createDirectories(run.paths.kept());
        for (Map.Entry<String, JsonNode> key :
                ReleasedFixtures.keptWorkSecret().path("data").properties()) {
            Files.write(mount.resolve(key.getKey()), key.getValue().binaryValue());
        }

        run.redeliver(new KeptWork(
                kept.path("start").asText(),
                kept.path("commit").asText(),
                kept.path("withoutEdits").asText(),
                null,
                List.of(),
                false,
                false));

        // A commit's id covers its tree and its parents, and fsck fails if any of those is missing.
        assertThat(onOrigin("git fsck --strict --no-dangling; git rev-parse agent/run agent/run~1 agent/run~3")
                        .lines())
                .containsExactly(
                        kept.path("commit").asText(),
                        kept.path("withoutEdits").asText(),
                        kept.path("start").asText());
        assertThat(onOrigin("git -c core.quotePath=false ls-tree -r --format='%(objectmode) %(path)' agent/run")
                        .lines())
                .containsExactly(
                        "100644 Grüße.txt",
                        "100644 MANUAL.md",
                        "100755 bin/run",
                        "100644 keys/deploy.pub",
                        "100644 logo.bin",
                        "100644 notes.txt",
                        "120000 start");
        assertThat(github.pulls().all().getFirst().body()).contains("Half done.");
    }
}
