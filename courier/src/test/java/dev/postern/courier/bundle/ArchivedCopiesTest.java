package dev.postern.courier.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The courier with an archive that takes its work or refuses it. */
class ArchivedCopiesTest extends CourierFixture {
    private static final String LARGE = "head -c 900000 /dev/urandom > big; " + COMMIT;

    private Server archiveThatAnswers(int status) {
        Server archive = new Server(_ -> Server.Response.json(status, "the disk is full"));
        run.archive = new ArchiveAccess(URI.create(archive.url()), "token", null);
        run.exitCode = 1;
        return archive;
    }

    @Test
    void largeWorkIsReportedWholeOnceTheArchiveHasIt() throws IOException {
        try (Server archive = archiveThatAnswers(200)) {
            KeptWork kept = run.run(LARGE).kept();

            assertThat(kept)
                    .isEqualTo(KeptWork.of(kept.start(), run.agent("git rev-parse HEAD"))
                            .inArchive());
            assertThat(archive.requests().stream()
                            .filter(request -> request.uri().getPath().endsWith("/work"))
                            .toList()
                            .getLast()
                            .header("Content-Length"))
                    .asInt()
                    .isGreaterThan(900_000);
        }
    }

    @Test
    void aCourierThatIsStoppedWhileTheArchiveIsFullKeepsWhatFitsAndSaysWhy() throws IOException {
        try (Server archive = archiveThatAnswers(503)) {
            Thread.ofVirtual().start(() -> {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> archive.requests().size() > 1);
                run.stopCourier();
            });
            KeptWork kept = run.run(LARGE).kept();

            assertThat(kept.archived()).isFalse();
            assertThat(kept.trimmed()).isTrue();
            assertThat(kept.reason()).containsSubsequence("the disk is full", "700 KiB", "big");
            assertThat(inKeptWork(changes("kept"))).isEqualTo("A a.txt");
        }
    }
}
