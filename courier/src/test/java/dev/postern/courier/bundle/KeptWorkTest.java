package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeptWorkTest extends CourierFixture {
    private Event.Delivery withEdits(int exitCode, String script) throws IOException {
        run.exitCode = exitCode;
        return run.supervise(COMMIT + "; " + script);
    }

    @Test
    void refusedWorkIsDeliveredLaterOnlyIfThePolicyThenAllowsIt() throws IOException {
        run.summary = "Added CI.";
        KeptWork kept = run.run("put .github/ci.yml x; head -c 600000 /dev/urandom > big; commit")
                .kept();
        inFreshClone("put base.txt x; commit; git push -q");

        assertFailedAndUntouched(newRun().redeliver(run, kept), "CI definitions");

        CourierRun again = newRun();
        again.policy = new Policy(null, null, List.of(), List.of(".github/"), List.of());
        assertThat(again.redeliver(run, kept).change().files()).isEqualTo(2);
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(run.agent("git rev-parse HEAD"));
        assertThat(github.pulls().all().getFirst().body()).contains("Added CI.");
    }

    @Test
    void workThatWasPushedWithoutAPullRequestGetsOneHoweverOftenItIsRedelivered() throws IOException {
        run.branches = new Branches("fix/it", "main");
        github.intercept((request, next) ->
                request.text().contains("\"title\"") ? Server.Response.json(422, Map.of()) : next.handle(request));
        KeptWork kept = run.run(COMMIT).kept();
        github.intercept((request, next) -> next.handle(request));

        for (CourierRun again : List.of(newRun(), newRun())) {
            again.branches = run.branches;
            assertThat(again.redeliver(run, kept).url()).endsWith("/pull/1");
        }
    }

    @ParameterizedTest
    @CsvSource({"0, OPENED", "124, SKIPPED"})
    void uncommittedEditsAreKeptOnTopOfTheCommits(int exitCode, Event.Delivery.Outcome outcome) throws IOException {
        Event.Delivery event = withEdits(exitCode, "put b.txt two");

        assertThat(event.status()).isEqualTo(outcome);
        assertThat(event.uncommittedFiles()).isEqualTo(1);
        assertThat(newRun().redeliver(run, event.kept()).change().files()).isEqualTo(2);
        assertThat(github.pulls().all()).hasSize(1);
    }

    @Test
    void theCommitsAreKeptEvenIfTheEditsDoNotFit() throws IOException {
        KeptWork kept = withEdits(1, "head -c 800000 /dev/urandom > big").kept();

        assertThat(kept.commit()).isEqualTo(run.agent("git rev-parse HEAD"));
        assertThat(kept.reason()).contains("the limit of 700 KiB: big");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            head -c 800000 /dev/urandom > big.png; commit                       | A a.txt         | big.png
            head -c 800000 /dev/urandom > big.png; put b.txt b; commit          | A a.txt A b.txt | big.png
            head -c 800000 /dev/urandom > big.png; commit; put b.txt b; commit  | A a.txt A b.txt | big.png
            head -c 800000 /dev/urandom > big.png; commit; git mv big.png moved.png; put b.txt b; commit | A a.txt A b.txt | moved.png
            head -c 800000 /dev/urandom >> a.txt; commit                        | A a.txt         | a.txt
            head -c 400000 /dev/urandom > one; head -c 500000 /dev/urandom > two; commit | A a.txt A one | two
            d=$(printf %0200d/ 1 2 3 4 5 6); put ${d}f x; put b.txt b; commit   | A a.txt A b.txt | 000000
            truncate -s 101M zeros; commit; git rm -q zeros; commit; put b.txt b | A a.txt A b.txt | zeros
            truncate -s 101M zeros; put b.txt b; commit                         | A a.txt A b.txt | zeros
            """)
    void allThatFitsIsKeptAndTheRestIsNamed(String script, String kept, String named) throws IOException {
        github.intercept((request, next) -> request.uri().toString().contains("receive-pack")
                        && request.method().equals("POST")
                ? Server.Response.json(403, Map.of())
                : next.handle(request));
        Event.Delivery event = withEdits(0, script);
        github.intercept((request, next) -> next.handle(request));

        assertThat(event.kept().reason()).contains("left out", named);
        newRun().redeliver(run, event.kept());
        assertThat(onOrigin(changes("agent/run"))).isEqualTo(kept);
        assertThat(onOrigin("git show agent/run:a.txt")).isEqualTo("one");
        assertThat(github.pulls().all().getFirst().body()).contains("What this run left out", named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mkdir -p build/out; cd build/out", "true"})
    void anEditIsKeptBesideManyUntrackedFiles(String where) throws IOException {
        run.exitCode = 1;
        KeptWork kept = run.supervise(
                        "echo two >> README.md; put src/new.txt x; " + where + "; seq 12000 | xargs touch")
                .kept();

        assertThat(inKeptWork(changes("kept"))).isEqualTo("M README.md A src/new.txt");
        assertThat(kept.reason()).contains("and 11997 more");
    }

    @Test
    void aSmallChangeToALargeFileFitsBesideAnImageThatDoesNot() throws IOException {
        inFreshClone("head -c 1500000 /dev/urandom | base64 > large.txt; commit; git push -q");
        run.exitCode = 1;
        run.supervise("sed -i '1s/^/x/;$s/^/x/' large.txt; head -c 800000 /dev/urandom > big.png; commit");

        assertThat(inKeptWork(changes("kept"))).isEqualTo("M large.txt");
    }

    @Test
    void editsOnALargeDeliveryAreKeptOnTopOfIt() throws IOException {
        Event.Delivery event = withEdits(
                0, "head -c 800000 /dev/urandom > big.png; git add -A; git commit -qm 'Fix #1'; put b.txt two");

        assertThat(event.kept().reason()).isNull();
        assertThat(newRun().redeliver(run, event.kept()).url()).isEqualTo(event.url());
        assertThat(onOrigin(changes("agent/run"))).isEqualTo("A a.txt A b.txt A big.png");
    }

    @Test
    void workIsInTheLogBeforeTheFirstPush() throws IOException {
        run.init();
        run.agent(COMMIT);
        List<Boolean> keptAtEachCall = new CopyOnWriteArrayList<>();
        github.intercept((request, next) -> {
            keptAtEachCall.add(run.kept(KeptFile.BUNDLE).isPresent());
            return next.handle(request);
        });

        assertThat(run.deliver().kept()).isNull();
        assertThat(keptAtEachCall).containsOnly(true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            printf 'one\\nkey=%s\\n' $S > .env; commit; put b.txt b; commit | line 2 of .env in commit  | A .env A a.txt A b.txt
            put .env $S; commit; git rm -q .env; commit                    | line 1 of .env in commit  | A a.txt
            put .env $S                                                    | line 1 of .env in commit  | A .env A a.txt
            put b.txt b; git add -A; git commit -qm "Use $S"               | the message or headers    | A a.txt A b.txt
            put b.txt b; git add -A; git commit -qm B --author "$S <a@b>"  | the message or headers    | A a.txt A b.txt
            put $S.txt x; put b.txt b; commit                              | a file's name             | A a.txt A b.txt
            { echo $S; head -c 9M /dev/zero; } > dump; put b.txt b; commit | line 1 of dump in commit  | A a.txt A b.txt
            git checkout -qb side; put .env $S; commit; git checkout -q -; put b.txt b; commit; git merge -q --no-edit side | line 1 of .env | A .env A a.txt A b.txt
            """)
    void workWithACredentialIsKeptWithTheValueRedacted(String script, String place, String kept) throws IOException {
        run.addRunSecret("key", "very-secret-value");
        run.commitChanges = true;
        Event.Delivery event = withEdits(0, "S=very-secret-value; " + script);

        assertFailedAndUntouched(event, "the value of the secret key", place);
        assertThat(event.kept().reason()).contains("replaced with REDACTED", place);
        assertThat(run.log.toString(UTF_8)).doesNotContain("very-secret-value");
        assertThat(inKeptWork("git cat-file --batch-all-objects --batch | tr -d '\\0'"))
                .doesNotContain("very-secret-value");
        CourierRun again = newRun();
        again.addRunSecret("key", "very-secret-value");
        again.redeliver(run, event.kept());
        assertThat(onOrigin(changes("agent/run"))).isEqualTo(kept);
    }

    @Test
    void onlyTheNewCredentialOfAFileIsRedacted() throws IOException {
        run.addRunSecret("old", "the-repository-had-this");
        run.addRunSecret("new", "very-secret-value");
        inFreshClone("put .env the-repository-had-this; commit; git push -q");
        run.summary = "It is very-secret-value.";
        run.supervise("echo key=very-secret-value >> .env; commit");

        assertThat(inKeptWork("git show kept:.env")).isEqualTo("the-repository-had-this\nkey=REDACTED");
        assertThat(run.kept(KeptFile.SUMMARY).orElseThrow()).asString(UTF_8).isEqualTo("It is REDACTED.");
    }

    @Test
    void aRedeliveryDeliversTheCommitsIfThePolicyRefusesOnlyTheEdits() throws IOException {
        KeptWork kept = withEdits(1, "put .claude/settings.local.json x").kept();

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
                + " | git pack-objects -q --stdout; } > " + run.paths.bundle(run.agent("git rev-parse HEAD")));

        run.exitCode = 1;
        run.courier(run.resultFor(run.agent("git rev-parse HEAD")));

        assertThat(inKeptWork("git show kept:a.txt; ! git cat-file -e " + hidden))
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

        run.redeliver(
                KeptWork.of(stored.path("start").asText(), stored.path("commit").asText()));

        assertThat(onOrigin("git show agent/run:a.txt")).isEqualTo("one");
        assertThat(github.pulls().all().getFirst().body()).contains("Half done.");
    }
}
