package dev.postern.courier.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.DiffItem;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DiffUploadTest extends CourierFixture {
    @AutoClose
    private final Server archive = new Server(_ -> Server.Response.json(200, ""));

    @BeforeEach
    void useArchive() {
        run.archive = new ArchiveAccess(URI.create(archive.url()), "token", null);
    }

    private List<DiffItem> diff() {
        return archive.requests().stream()
                .filter(request -> request.uri().getPath().endsWith("/diff"))
                .flatMap(request -> request.text().lines())
                .map(line -> Json.parse(line, DiffItem.class).orElseThrow())
                .toList();
    }

    @Test
    void thePushedChangeListsEveryFileAndShowsThoseThatCanBeRead() throws IOException {
        Event.Delivery event = run.run(
                "printf 'a\\0b' > binary; seq 300000 > huge; seq 100000 > long; ln -s a.txt link; echo one > a.txt; chmod +x a.txt; git add -A; git commit -qm 'Add all'; git commit -q --allow-empty -m More");

        assertThat(diff())
                .containsExactly(
                        new DiffItem.Change(false, event.change().commit(), 5, 3, 2, List.of("Add all", "More")),
                        new DiffItem.File("a.txt", "new executable file", 1, 0, "@@ -0,0 +1 @@\n+one\n", null),
                        new DiffItem.File("binary", "new file", 0, 0, "", "it is binary"),
                        new DiffItem.File("huge", "new file", 0, 0, "", "it is larger than 1 MiB"),
                        new DiffItem.File(
                                "link",
                                "new symbolic link",
                                1,
                                0,
                                "@@ -0,0 +1 @@\n+a.txt\n\\ No newline at end of file\n",
                                null),
                        new DiffItem.File(
                                "long",
                                "new file",
                                100_000,
                                0,
                                "",
                                "its changes are larger than 200 KiB or 3,000 lines"));
    }

    @Test
    void keptWorkIsShownWithoutItsCredential() throws IOException {
        String token = "ghp_" + "x7Kq9Zr2".repeat(5).substring(0, 36);

        Event.Delivery event = run.run("echo 'token: " + token + "' > a.txt; git add -A; git commit -qm Add");

        assertThat(diff().getFirst())
                .isEqualTo(new DiffItem.Change(true, event.kept().commit(), 1, 0, 1, List.of("Add")));
        assertThat(diff().toString()).contains("+token: ").doesNotContain(token);
    }

    @Test
    void heldWorkIsShownWithTheCommitThatAnApprovalNames() throws IOException {
        run.hold = true;

        Event.Delivery event = run.run(COMMIT + "; echo unchecked > left-over.txt");

        assertThat(diff())
                .hasSize(2)
                .first()
                .extracting("kept", "commit")
                .containsExactly(true, event.change().commit());
    }

    @Test
    void whatRemainsAfterAPushIsShownWithoutThePushedFiles() throws IOException {
        run.supervise(
                COMMIT
                        + "; git checkout -qb other; printf 'caf\\351\\n' > left-over.txt; git add -A; git commit -qm Other; git checkout -q -");

        assertThat(diff())
                .map(item -> item instanceof DiffItem.File file
                        ? file.path() + " " + file.omission()
                        : "kept " + ((DiffItem.Change) item).kept())
                .containsExactly("kept false", "a.txt null", "kept true", "left-over.txt it is not valid UTF-8");
    }

    @Test
    void aRunIsDeliveredWhileTheArchiveIsDown() throws IOException {
        archive.close();

        assertThat(run.run(COMMIT).status()).isEqualTo(Event.Delivery.Outcome.OPENED);
    }
}
