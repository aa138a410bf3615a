package dev.postern.archive;

import static dev.postern.archive.TestArchive.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.archive.LogUpload;
import dev.postern.sinks.archive.WorkUpload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The uploads of a pod, against an archive that goes away. */
class UploadsTest extends OnEachDatabase {
    private ArchiveAccess access(String container) {
        return new ArchiveAccess(archive.url(), "a-fix-" + container, null);
    }

    private Optional<RunRecord.Part> part(String name) {
        return archive.queries("a").find("fix").flatMap(record -> record.part(name));
    }

    @Test
    void aLogArrivesWholeThoughItsRunIsAnnouncedLateAndTheArchiveRestarts() throws IOException {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        EventLog log =
                new EventLog(stdout, LogUpload.start(Map.of(ArchiveAccess.VARIABLE, Json.write(access("agent")))));
        log.line("first é");
        archive.submit(run("a", "fix"));
        await().until(() -> part("agent").isPresent());
        archive.stop();
        IntStream.range(0, 100_000).forEach(line -> log.line(line + " " + "x".repeat(100)));
        String expected = stdout.toString(UTF_8);
        log.emit(new Event.Chunk("work.bundle", 0, "", "left out"));
        archive.start();
        log.finish(0);

        assertThat(part("agent"))
                .hasValueSatisfying(part -> assertThat(part.complete()).isTrue());
        assertThat(archive.text("a", "fix", "agent").equals(expected)).isTrue();
    }

    @Test
    void onlyTheLatestWorkIsSentAfterAnOutage() throws IOException {
        archive.submit(run("a", "fix"));
        archive.stop();
        WorkUpload upload = WorkUpload.start(access("courier"));
        List<String> stored = new CopyOnWriteArrayList<>();
        for (String commit : List.of("one", "two", "three")) {
            Path file = Files.writeString(folder.resolve("bundle"), commit);
            upload.offer(new StoredWork(KeptWork.of("start", commit), ""), file, () -> stored.add(commit));
            Files.delete(file);
        }
        assertThat(upload.await(Duration.ofMillis(300))).isPresent();
        archive.start();

        assertThat(upload.await(Duration.ofMinutes(1))).isEmpty();
        assertThat(stored).containsExactly("three");
        assertThat(archive.text("a", "fix", "work")).isEqualTo("three");
    }
}
