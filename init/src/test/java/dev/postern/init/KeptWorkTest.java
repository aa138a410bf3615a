package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.Branches;
import dev.postern.protocol.Event;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeptWorkTest extends ForgeFixture {
    private Marker withLeftovers(int exitCode, String script) throws IOException {
        run.init();
        run.agent(COMMIT);
        Marker.Bundle commits = run.bundle().commits();
        run.agent(script + "; commit");
        return new Marker(
                exitCode, "Half done.", commits, Marker.Bundle.of(run.bundle(run.paths.leftovers())), false, 1);
    }

    @Test
    void refusedWorkIsDeliveredLaterOnlyIfThePolicyThenAllowsIt() throws IOException {
        run.summary = "Added CI.";
        KeptWork kept = run.run("put .github/ci.yml x; head -c 600000 /dev/urandom > big; commit")
                .kept();
        person("put base.txt x; commit; git push -q");

        assertFailedAndUntouched(newRun().redeliver(run, kept), "CI definitions");

        RunFolders again = newRun();
        again.policy = new Policy(null, null, List.of(), List.of(".github/"), List.of());
        assertThat(again.redeliver(run, kept).change().files()).isEqualTo(2);
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(run.agent("git rev-parse HEAD"));
        assertThat(github.pulls().all().getFirst().body()).contains("Added CI.");
    }

    @Test
    void workThatWasPushedAndNotProposedGetsOnePullRequestHoweverOftenItIsRedelivered() throws IOException {
        run.branches = new Branches("fix/it", "main");
        github.intercept((call, next) ->
                call.text().contains("\"title\"") ? Server.Answer.json(422, Map.of()) : next.answer(call));
        KeptWork kept = run.run(COMMIT).kept();
        github.intercept((call, next) -> next.answer(call));

        for (RunFolders again : List.of(newRun(), newRun())) {
            again.branches = run.branches;
            assertThat(again.redeliver(run, kept).url()).endsWith("/pull/1");
        }
    }

    @ParameterizedTest
    @CsvSource({"0, OPENED", "124, SKIPPED"})
    void uncommittedEditsAreKeptOnTopOfTheCommits(int exitCode, Event.Delivery.Outcome outcome) throws IOException {
        Event.Delivery event = run.courier(withLeftovers(exitCode, "put b.txt two"));

        assertThat(event.status()).isEqualTo(outcome);
        assertThat(event.uncommittedFiles()).isEqualTo(1);
        assertThat(newRun().redeliver(run, event.kept()).change().files()).isEqualTo(2);
        assertThat(github.pulls().all()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "put .env very-secret-value, the value of the secret key",
        "head -c 800000 /dev/urandom > big, past the limit of 700 KiB"
    })
    void editsThatCannotBeKeptDoNotCostTheCommits(String script, String reason) throws IOException {
        run.watch("key", "very-secret-value");
        Marker marker = withLeftovers(1, script);

        KeptWork kept = run.courier(marker).kept();

        assertThat(kept.commit()).isEqualTo(marker.commits().tip());
        assertThat(kept.reason())
                .startsWith("the uncommitted edits were not kept")
                .contains(reason);
    }

    @Test
    void editsThatWereToBeDeliveredAndAreRefusedDoNotCostTheCommitsEither() throws IOException {
        run.watch("key", "very-secret-value");
        Marker marker = withLeftovers(0, "put .env very-secret-value");

        Event.Delivery event = run.courier(new Marker(0, "", marker.commits(), marker.leftovers(), true, 0));

        assertFailedAndUntouched(event, ".env");
        assertThat(event.kept().commit()).isEqualTo(marker.commits().tip());
    }

    @Test
    void keptEditsThatThePolicyRefusesDoNotHoldTheCommitsBack() throws IOException {
        KeptWork kept = run.courier(withLeftovers(1, "put .claude/settings.local.json x"))
                .kept();

        Event.Delivery event = newRun().redeliver(run, kept);

        assertThat(onOrigin("git ls-tree --name-only agent/run | xargs")).isEqualTo("README.md a.txt");
        assertThat(event.reason())
                .startsWith("the uncommitted edits were left out")
                .contains("agent configuration");
    }

    @Test
    void anObjectThatNoCommitReachesIsNotKept() throws IOException {
        run.init();
        String hidden = run.agent(COMMIT + "; echo hidden | git hash-object -w --stdin");
        run.agent("{ printf '# v2 git bundle\\n\\n'; git rev-parse HEAD HEAD^{tree} HEAD:a.txt " + hidden
                + " | git pack-objects -q --stdout; } > " + run.paths.bundle());

        run.courier(new Marker(1, "", Marker.Bundle.of(run.agent("git rev-parse HEAD")), null, false, 0));

        Path bundle = Files.write(
                folder.resolve("kept.bundle"), run.kept(KeptWork.BUNDLE).orElseThrow());
        assertThat(person("git fetch -q " + bundle + " HEAD; git show FETCH_HEAD:a.txt; ! git cat-file -e " + hidden))
                .isEqualTo("one");
    }

    /** The bytes are what the first format stored, and are never to be regenerated. */
    @Test
    void workStoredInFormat1StillOpens() throws IOException {
        JsonNode stored = Yaml.parse(Files.readString(Path.of("src/test/resources/kept-work.v1.yaml")));
        Path history = Files.write(
                folder.resolve("history.bundle"), stored.path("repository").binaryValue());
        onOrigin("git fetch -q --force " + history + " main:main");
        for (Map.Entry<String, JsonNode> key : stored.path("data").properties()) {
            Files.write(
                    Files.createDirectories(run.paths.kept()).resolve(key.getKey()),
                    key.getValue().binaryValue());
        }

        run.redeliver(new KeptWork(
                stored.path("start").asText(), stored.path("commit").asText(), null, null));

        assertThat(onOrigin("git show agent/run:a.txt")).isEqualTo("one");
        assertThat(github.pulls().all().getFirst().body()).contains("Half done.");
    }
}
