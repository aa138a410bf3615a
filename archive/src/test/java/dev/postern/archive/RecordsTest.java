package dev.postern.archive;

import static dev.postern.archive.TestArchive.ended;
import static dev.postern.archive.TestArchive.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.archive.store.PullRequestStore;
import dev.postern.archive.store.Retention;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordsTest extends OnEachDatabase {
    private static RunSummary onDay(int day, String name) {
        return run("a", name)
                .withCreatedAt(TestArchive.CREATED.plus(Duration.ofDays(day)).toString());
    }

    private List<String> names(String query) throws IOException {
        return read(archive.reader("a"), "/runs?" + query, RunPage.class).runs().stream()
                .map(RunSummary::name)
                .toList();
    }

    @Test
    void pagesListEachRunOnceAndFiltersCombine() throws IOException {
        for (int i = 0; i < 7; i++) {
            archive.end(ended(onDay(i / 3, "r" + i))
                    .withRecipe(i % 2 == 0 ? "even" : "odd")
                    .withOutcome(i == 4 ? RunSummary.Outcome.FAILED : RunSummary.Outcome.SUCCEEDED));
        }
        List<String> paged = new ArrayList<>();
        for (String next = ""; next != null; ) {
            RunPage page = read(
                    archive.reader("a"), "/runs?limit=2" + (next.isEmpty() ? "" : "&after=" + next), RunPage.class);
            page.runs().forEach(run -> paged.add(run.name()));
            next = page.next();
        }

        assertThat(paged).containsExactly("r6", "r5", "r4", "r3", "r2", "r1", "r0");
        assertThat(names("recipe=even&repo=ACME/App&since=2026-01-02T00:00:00Z&until=2026-01-03T00:00:00Z"))
                .containsExactly("r4");
        assertThat(names("outcome=Failed")).containsExactly("r4");
        assertThat(names("recipe=%00")).isEmpty();
        for (String query : List.of("since=yesterday", "outcome=Odd", "limit=x", "after=x")) {
            assertRefused(400, () -> names(query));
        }
    }

    @Test
    void aNameMeansTheNewestRunAndItsTextsComeBackUnchanged() throws IOException {
        archive.end(onDay(1, "fix").withUid("newer").withModel("with\0nul"));
        archive.end(onDay(0, "fix").withUid("older"));

        RunRecord record = read(archive.reader("a"), "/runs/fix", RunRecord.class);

        assertThat(record.summary().uid()).isEqualTo("newer");
        assertThat(record.launch().prompt()).isEqualTo("the prompt\0");
        assertThat(record.agent().at("/spec/message").asText()).isEqualTo("héllo 😀");
        assertThat(read(archive.reader("a"), "/runs/older", RunRecord.class)
                        .summary()
                        .uid())
                .isEqualTo("older");
    }

    @Test
    void aPullRequestCountsOnceAndIsFollowedUntilItIsDecided() throws IOException {
        Map.of("first", "1", "follow-up", "1", "closed", "2", "open", "3")
                .forEach((name, number) -> assertThatCode(() -> archive.end(
                                ended(run("a", name)).withCostUsd(1.5).withPrUrl("https://forge.example/" + number)))
                        .doesNotThrowAnyException());
        archive.end(ended(run("a", "nothing")).withRecipe("other").withCostUsd(2));
        PullRequestStore pulls = new PullRequestStore(archive.database, () -> archive.now);
        assertThat(pulls.due(null, 10)).isEmpty();
        archive.now = archive.now.plus(Duration.ofHours(1));
        assertThat(pulls.due("b", 10)).isEmpty();
        Map<String, RunSummary.PullRequestState> states = Map.of(
                "first",
                RunSummary.PullRequestState.MERGED,
                "closed",
                RunSummary.PullRequestState.CLOSED,
                "open",
                RunSummary.PullRequestState.OPEN);
        pulls.due("a", 10).stream()
                .filter(run -> states.containsKey(run.name()))
                .forEach(run -> pulls.update(run.withPrState(states.get(run.name()))));

        assertThat(read(archive.reader("a"), "/costs?by=RECIPE", CostRow[].class))
                .containsExactlyInAnyOrder(new CostRow("fixer", 4, 6, 3, 1, 1), new CostRow("other", 1, 2, 0, 0, 0));
        assertThat(pulls.due(null, 10)).isEmpty();
        archive.now = archive.now.plus(Duration.ofMinutes(30));
        assertThat(pulls.due(null, 10)).extracting(RunSummary::name).containsExactly("open");
    }

    @Test
    void aPullRequestCountsOnceForItsCampaignEvenIfItsRepositoryIsRenamed() throws IOException {
        archive.end(ended(run("a", "first")).withCampaign("node").withPrUrl("https://forge.example/acme/old/pulls/1"));
        archive.end(ended(run("a", "retry")).withCampaign("node").withPrUrl("https://forge.example/acme/new/pulls/1"));
        archive.end(ended(run("a", "other"))
                .withCampaign("node")
                .withRepoId("8")
                .withPrUrl("https://forge.example/acme/old/pulls/1"));
        archive.end(run("a", "alone"));

        assertThat(read(archive.reader("a"), "/costs?by=CAMPAIGN&campaign=node", CostRow[].class))
                .containsExactly(new CostRow("node", 3, 0, 2, 0, 0));
    }

    @Test
    void anUploadThatBreaksOffLeavesTheEarlierWorkWhole() throws IOException {
        archive.submit(run("a", "fix"));
        byte[] bundle = randomBytes(3_000_000);
        TestArchive.keep(archive.with("a-fix-courier"), "first", bundle);
        assertThatThrownBy(() -> archive.with("a-fix-courier").post("/pod/work", 2_000_000, out -> {
                    out.write(new StoredWork(KeptWork.of("start", "second"), "").toLine());
                    out.write(new byte[1_000_000]);
                }))
                .isInstanceOf(IOException.class);

        assertThat(archive.queries("a")
                        .find("fix")
                        .orElseThrow()
                        .work()
                        .description()
                        .commit())
                .isEqualTo("first");
        assertThat(archive.reader("a").get("/runs/fix/parts/work")).hasBinaryContent(bundle);
        assertThat(archive.reader("a").get("/runs/fix/parts/work?offset=262000&limit=1500000"))
                .hasBinaryContent(Arrays.copyOfRange(bundle, 262_000, 1_762_000));
    }

    @Test
    void retentionRemovesOldRecordsAndThenLogsBeforeWorkButNothingOfARunInProgress() throws IOException {
        for (RunSummary run : List.of(onDay(0, "expired"), onDay(0, "running"), onDay(5, "older"), onDay(6, "newer"))) {
            archive.now = Instant.parse(run.createdAt());
            archive.submit(run);
            archive.append(run, "x".repeat(100_000));
            TestArchive.keep(archive.with(run.uid() + "-courier"), "commit", new byte[100_000]);
            if (!run.name().equals("running")) {
                archive.end(run);
            }
        }
        Function<String, List<String>> parts = name -> archive.queries("a").find(name).orElseThrow().parts().stream()
                .map(RunRecord.Part::name)
                .toList();

        new Retention(archive.database, Duration.ofDays(3), 350_000, () -> archive.now).apply();

        assertThat(names("")).containsExactly("newer", "older", "running");
        assertThat(Stream.of("running", "older", "newer").map(parts))
                .containsExactly(List.of("agent", "work"), List.of(), List.of("work"));
        assertThat(archive.queries("a").find("older").orElseThrow().missing())
                .hasSize(2)
                .last()
                .asString()
                .startsWith("the kept work, which was removed");

        new Retention(archive.database, Duration.ofDays(3), 1, () -> archive.now).apply();

        assertThat(names("")).containsExactly("running");
        assertThat(archive.database.<Long>read(handle -> handle.select("SELECT COUNT(*) FROM chunk")
                        .mapTo(Long.class)
                        .one()))
                .isEqualTo(2);
    }

    @Test
    void theSearchCoversTheBranchAndTheReasonInAnyCase() throws IOException {
        archive.submit(run("a", "first").withBranch("agents/ENG-41"));
        archive.submit(run("a", "second").withReason("ChecksFailed"));

        assertThat(names("text=eng-41")).containsExactly("first");
        assertThat(names("text=Checks+failed")).containsExactly("second");
    }
}
