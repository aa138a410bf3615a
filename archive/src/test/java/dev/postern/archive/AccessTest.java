package dev.postern.archive;

import static dev.postern.archive.TestArchive.ended;
import static dev.postern.archive.TestArchive.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.sinks.archive.WorkDownload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccessTest extends OnEachDatabase {
    private final RunSummary own = run("a", "fix");
    private final RunSummary other = run("b", "fix").withCostUsd(5).withRepo("secret/repo");

    @BeforeEach
    void addRuns() throws IOException {
        for (RunSummary run : List.of(own, other)) {
            archive.submit(run);
            archive.append(run, "log of " + run.namespace());
            TestArchive.keep(
                    archive.with(run.uid() + "-courier"),
                    "commit",
                    run.namespace().getBytes(UTF_8));
        }
    }

    @Test
    void aReaderGetsNothingOfAnotherNamespaceByAnyRoute() throws IOException {
        ArchiveHttp reader = archive.reader("a");

        assertThat(read(reader, "/runs?namespace=b", RunPage.class).runs()).containsExactly(own);
        assertThat(read(reader, "/runs?repo=secret/repo", RunPage.class).runs()).isEmpty();
        assertThat(read(reader, "/runs?recipe=x'+OR+'1'='1", RunPage.class).runs())
                .isEmpty();
        assertThat(read(reader, "/costs?by=NAMESPACE&namespace=b", CostRow[].class))
                .extracting(CostRow::name)
                .containsExactly("a");
        assertThat(archive.text("a", "fix", "agent?namespace=b")).isEqualTo("log of a");
        for (String path : List.of(
                "/runs/b-fix", "/runs/b-fix?namespace=b", "/runs/b-fix/parts/agent", "/runs/b-fix/parts/work")) {
            assertRefused(404, () -> reader.get(path));
        }
        for (String path : List.of("/operator/not-closed", "/operator/pull-requests", "/pod/work")) {
            assertRefused(403, () -> reader.get(path));
        }
        for (String path : List.of(
                "/operator/runs",
                "/operator/closed",
                "/operator/runs/a-fix/close",
                "/operator/runs/a-fix/work",
                "/operator/runs/a-fix/logs/agent",
                "/operator/pull-requests",
                "/pod/log?offset=0",
                "/pod/work")) {
            assertRefused(403, () -> reader.post(path, List.of()));
        }
    }

    @Test
    void aNamespaceThatReusesANameOpensNothing() throws IOException {
        ArchiveHttp before = archive.with(archive.token(
                "system:serviceaccount:a:postern-reader",
                ArchiveAccess.AUDIENCE,
                Instant.now().minusSeconds(60)));
        archive.recreateNamespace("a", Instant.now().minusSeconds(30));
        archive.submit(run("a", "arrives-late"));

        assertThat(read(archive.reader("a"), "/runs", RunPage.class).runs()).isEmpty();
        assertRefused(404, () -> archive.operator().get("/runs/fix?namespace=a"));
        assertRefused(403, () -> before.get("/runs"));
    }

    @Test
    void onlyAFreshTokenOfTheReaderForTheArchivesAudienceReads() throws Exception {
        String reader = "system:serviceaccount:a:postern-reader";
        String valid = archive.token(reader, ArchiveAccess.AUDIENCE, Instant.now());
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8))
                + "." + valid.split("\\.")[1] + ".";
        try (TestArchive otherCluster = new TestArchive(TestArchive.Kind.SQLITE.open(folder))) {
            for (String token : List.of(
                    "",
                    "a-fix-agent",
                    "a-fix-courier",
                    unsigned,
                    otherCluster.token(reader, ArchiveAccess.AUDIENCE, Instant.now()),
                    archive.token(reader, "https://kubernetes.default.svc", Instant.now()),
                    archive.token(reader, ArchiveAccess.AUDIENCE, Instant.now().minus(Duration.ofMinutes(16))),
                    archive.token(
                            TestArchive.OPERATOR,
                            ArchiveAccess.AUDIENCE,
                            Instant.now().minus(Duration.ofHours(2))),
                    archive.token("system:serviceaccount:a:default", ArchiveAccess.AUDIENCE, Instant.now()))) {
                assertRefused(403, () -> archive.with(token).get("/runs?namespace=a"));
            }
        }
        assertThat(read(archive.with(valid), "/runs", RunPage.class).runs()).hasSize(1);
    }

    @Test
    void aRunsTokenWritesOnlyItsOwnPartsAndOnlyUntilTheRunEnds() throws IOException {
        ArchiveHttp courier = archive.with("a-fix-courier");
        courier.post("/pod/log?offset=0&uid=b-fix&name=agent", "text");

        assertThat(archive.text("a", "fix", "courier")).isEqualTo("\"text\"");
        assertThat(archive.queries("b").find("fix").orElseThrow().parts())
                .extracting(RunRecord.Part::name)
                .containsExactly("agent", "work");
        assertRefused(403, () -> courier.get("/pod/work"));
        assertRefused(403, () -> courier.post("/operator/runs/b-fix/logs/agent", "text"));
        assertRefused(403, () -> TestArchive.keep(archive.with("a-fix-agent"), "forged", new byte[1]));
        assertRefused(413, () -> courier.post("/pod/log?offset=" + ArchiveAccess.MAX_PART_BYTES, "text"));

        archive.end(own);
        archive.submit(own);

        assertRefused(403, () -> TestArchive.keep(courier, "late", new byte[1]));
        assertThat(archive.queries("a").find("fix").orElseThrow().summary()).isEqualTo(ended(own));
    }

    @Test
    void aRedeliverysTokenReadsOneWorkOfItsOwnNamespaceAndWritesNothing() throws Exception {
        archive.submit(
                run("a", "again"),
                TestArchive.podToken("near", "courier", own.uid()),
                TestArchive.podToken("far", "courier", other.uid()));

        assertThat(WorkDownload.into(folder.resolve("bundle"), new ArchiveAccess(archive.url(), "", "near"))
                        .summary())
                .isEqualTo("the summary");
        assertThat(folder.resolve("bundle")).hasContent("a");
        assertRefused(403, () -> archive.with("far").get("/pod/work"));
        assertRefused(403, () -> TestArchive.keep(archive.with("near"), "commit", new byte[1]));
        assertRefused(403, () -> archive.with("near").post("/pod/log?offset=0", "text"));
    }

    @Test
    void theCourierOfADeletedAgentHasTenMinutesToUploadItsWork() throws IOException {
        archive.end(own.withOutcome(RunSummary.Outcome.DELETED).withEndedAt(own.createdAt()));
        TestArchive.keep(archive.with("a-fix-courier"), "last", new byte[1]);
        archive.now = archive.now.plus(Duration.ofMinutes(10));

        assertRefused(403, () -> TestArchive.keep(archive.with("a-fix-courier"), "late", new byte[1]));
        assertThat(archive.queries("a")
                        .find("fix")
                        .orElseThrow()
                        .work()
                        .description()
                        .commit())
                .isEqualTo("last");
    }
}
