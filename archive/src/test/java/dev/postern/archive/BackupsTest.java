package dev.postern.archive;

import static dev.postern.archive.TestArchive.ended;
import static dev.postern.archive.TestArchive.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.archive.store.Backups;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.RunQueries;
import dev.postern.archive.store.RunScope;
import dev.postern.archive.store.RunWriter;
import dev.postern.kit.Yaml;
import dev.postern.protocol.archive.RunLaunch;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.Test;

class BackupsTest extends OnEachDatabase {
    /** The first release of the format wrote it, from the runs of {@link #fill}. It must never be written again. */
    private static final Path FIXTURE = Path.of("src/test/resources/archive.v1.db.gz");

    private static void fill(TestArchive archive) throws IOException {
        RunSummary run = run("a", "fix");
        archive.submit(run);
        archive.append(run, "the log 😀\n");
        TestArchive.keep(
                archive.with("a-fix-courier"),
                "commit",
                "bundle".repeat(100_000).getBytes(UTF_8));
        archive.end(ended(run).withCostUsd(1.25).withPrUrl("https://forge.example/acme/app/pulls/1"));
        archive.submit(run("b", "running"));
    }

    private static void assertFilled(TestArchive archive) throws IOException {
        RunRecord record = archive.queries("a").find("fix").orElseThrow();
        assertThat(record)
                .isEqualTo(new RunRecord(
                        ended(run("a", "fix"))
                                .withCostUsd(1.25)
                                .withPrUrl("https://forge.example/acme/app/pulls/1")
                                .withPrState(RunSummary.PullRequestState.OPEN),
                        List.of(),
                        Yaml.parse("{ spec: { message: 'héllo 😀' } }"),
                        new RunLaunch(
                                Yaml.parse("prompt: Fix it."), "station", "image", 30, List.of(), 20.0, "the prompt\0"),
                        List.of(new RunRecord.Part("agent", 13, true), new RunRecord.Part("work", 600_000, true)),
                        new StoredWork(KeptWork.of("start", "commit"), "the summary")));
        assertThat(archive.text("a", "fix", "agent")).isEqualTo("the log 😀\n");
        assertThat(archive.text("a", "fix", "work").equals("bundle".repeat(100_000)))
                .isTrue();
        assertThat(archive.queries("b").find("running")).isPresent();
    }

    @Test
    void aBackupOfEitherDatabaseRestoresIntoEitherAndLeavesNewerRunsAlone() throws Exception {
        fill(archive);
        Path backup = folder.resolve("backup.db");
        assertThat(Backups.write(archive.database, backup)).isEqualTo(2);

        for (TestArchive.Kind other : TestArchive.Kind.values()) {
            try (TestArchive target = new TestArchive(other.open(folder))) {
                target.end(run("b", "running"));

                assertThat(Backups.restore(backup, target.database)).isEqualTo(1);
                assertThat(Backups.restore(backup, target.database)).isZero();
                assertFilled(target);
                assertThat(target.queries("b")
                                .find("running")
                                .orElseThrow()
                                .summary()
                                .outcome())
                        .isEqualTo(RunSummary.Outcome.SUCCEEDED);
            }
        }
    }

    @Test
    void aBackupReplacesARecordThatWasMadeAgainWithoutItsPrompt() throws Exception {
        fill(archive);
        Path backup = folder.resolve("backup.db");
        Backups.write(archive.database, backup);
        archive.database.write(
                handle -> handle.execute("UPDATE document SET launch = NULL") + handle.execute("DELETE FROM part"));

        assertThat(Backups.restore(backup, archive.database)).isOne();
        assertFilled(archive);
    }

    @Test
    void aDatabaseOfTheFirstFormatOpensWholeAndRestores() throws Exception {
        Path file = folder.resolve("released.db");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(FIXTURE))) {
            Files.copy(in, file);
        }
        try (TestArchive opened = new TestArchive(Database.sqlite(Files.copy(file, folder.resolve("opened.db"))))) {
            assertFilled(opened);
        }

        Backups.restore(file, archive.database);

        assertFilled(archive);
    }

    @Test
    void aFileThatIsNoWholeBackupOrIsFromALaterReleaseRestoresNothing() throws Exception {
        fill(archive);
        Path backup = folder.resolve("backup.db");
        Backups.write(archive.database, backup);
        Path cut = Files.write(folder.resolve("cut.db"), Arrays.copyOf(Files.readAllBytes(backup), 300_000));
        try (Database later = Database.sqlite(backup)) {
            later.write(
                    handle -> handle.execute(
                            "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success) VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', '', 0, 1)"));
        }

        try (Database target = kind.open(folder)) {
            assertThatThrownBy(() -> Backups.restore(Files.createFile(folder.resolve("empty")), target))
                    .hasMessageContaining("not a backup");
            assertThatThrownBy(() -> Backups.restore(cut, target)).hasMessageContaining("damaged");
            assertThatThrownBy(() -> Backups.restore(backup, target))
                    .isInstanceOf(FlywayException.class)
                    .hasMessageContaining("99");
            assertThat(new RunQueries(target, RunScope.ofNamespace("uid-of-a")).find("fix"))
                    .isEmpty();
        }
    }

    @Test
    void afterARestoreIntoAnotherClusterANamespaceCanBeGivenItsRecords() throws IOException {
        fill(archive);
        archive.recreateNamespace("a", TestArchive.CREATED.plusSeconds(1));
        assertThat(archive.queries("a").find("fix")).isEmpty();

        new RunWriter(archive.database, () -> archive.now)
                .reassign("a", archive.namespace("a").orElseThrow().uid());

        assertFilled(archive);
    }
}
