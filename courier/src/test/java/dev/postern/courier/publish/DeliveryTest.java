package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.CredentialSource;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Init and the courier together, on real git. */
class DeliveryTest extends CourierFixture {
    @Test
    void pushesTheCommitAndOpensAPullRequest() throws IOException {
        run.summary = "Added a. Thanks @octo, fixes #1.";

        Event.Delivery event =
                run.run(COMMIT + "; printf 'x\\ny\\n' > README.md; git commit -qam 'Rewrite the README'");

        GitHubPulls.Pull pull = github.pulls().all().getFirst();
        assertThat(event)
                .isEqualTo(Event.Delivery.opened(
                                pull.url(),
                                new ChangeSummary("agent/run", onOrigin("git rev-parse agent/run"), 2, 3, 1))
                        .withRounds(1, List.of())
                        .withReport());
        assertThat(List.of(pull.title(), pull.head(), pull.base(), pull.draft()))
                .isEqualTo(List.of("Fix it", "agent/run", "main", true));
        assertThat(pull.body().replaceAll("(summary|report) \\p{XDigit}+", "$1"))
                .isEqualTo("""
                <!-- postern summary -->

                ## The agent's summary

                Added a. Thanks @\u2060octo, fixes #\u20601.

                <!-- postern end of summary -->

                <!-- postern report -->

                ---

                ## Postern's report

                The recipe has no checks, so Postern has not tested this change.

                ### Commits

                ```text
                Add a
                Rewrite the README
                ```

                2 files changed, +3 −1.

                - The run `ns/run` pushed %s after 1 round with the model sonnet.

                <!-- postern end of report -->

                Opened by Postern for the run `ns/run`.
                """.formatted(onOrigin("git rev-parse agent/run")));
    }

    @Test
    void pushesExactlyTheNamedCommitAndCountsAModeChange() throws IOException {
        run.init();
        run.agent("chmod +x README.md; git commit -qam Mode; " + COMMIT);
        Path bundle = run.paths.bundle(run.bundleHead().tip());
        String named = run.agent("git rev-parse HEAD~");

        Files.move(bundle, run.paths.bundle(named));

        assertThat(run.courier(run.resultFor(named)).change())
                .isEqualTo(new ChangeSummary("agent/run", named, 1, 0, 0));
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(named);
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(ints = 1)
    void aBaseThatMovesIsNeitherCountedNorSentAgain(Integer depth) throws IOException {
        run.depth = depth;
        inFreshClone("head -c 300000 /dev/urandom > big; git add -A; git commit -qm Big; git push -q");
        run.init();
        inFreshClone("for i in $(seq 200); do echo $i > f$i; done; git add -A; git commit -qm Many; git push -q");
        run.agent(COMMIT);

        assertThat(run.deliver().change().files()).isEqualTo(1);
        assertThat(github.requests()).allMatch(request -> request.body().length() < 2000);
    }

    @Test
    void aSecondRunUpdatesTheOpenPullRequestAndCountsAllOfIt() throws IOException {
        Event.Delivery first = run.run(COMMIT);
        run = newRun();
        run.ref = "agent/run";

        Event.Delivery second = run.run("echo two > b.txt; git add -A; git commit -qm 'Add b'");

        assertThat(second)
                .isEqualTo(Event.Delivery.opened(
                                first.url(),
                                new ChangeSummary("agent/run", onOrigin("git rev-parse agent/run"), 2, 2, 0))
                        .withRounds(1, List.of()));
        assertThat(github.pulls().all()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"git commit -q --allow-empty -m Nothing", COMMIT + "; git revert --no-edit HEAD"})
    void commitsThatChangeNothingAreSkipped(String script) throws IOException {
        assertThat(run.run(script)).isEqualTo(Event.Delivery.noNewCommits().withRounds(1, List.of()));
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void aFollowUpNeverOpensAPullRequest() throws IOException {
        run.init();
        run.agent(COMMIT);
        run.followsUp = true;

        assertFailedAndUntouched(run.deliver(), "has been closed or merged");
    }

    @Test
    void rewrittenHistoryIsRefused() throws IOException {
        assertFailedAndUntouched(
                run.run("echo one > a.txt; git add -A; git commit -q --amend -m Rewritten"),
                "does not descend from the start commit");
    }

    @Test
    void aBranchThatMovedOnIsNotForced() throws IOException {
        run.init();
        run.agent(COMMIT);
        String theirs = inFreshClone(
                "git commit -q --allow-empty -m Theirs; git push -q origin HEAD:refs/heads/agent/run; git rev-parse HEAD");

        assertThat(run.deliver().reason()).contains("agent/run has moved on");
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(theirs);
        assertThat(github.pulls().all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "agent/x,,false,OPENED",
        "agents/x,,false,OPENED",
        "topic,topic,false,OPENED",
        "topic,,true,OPENED",
        "topic,,false,FAILED",
        "agentx,,false,FAILED"
    })
    void movesAnExistingBranchOnlyIfItIsOurs(
            String branch, String ref, boolean hasPullRequest, Event.Delivery.Outcome expected) throws IOException {
        run.branches = new Branches(branch, "main");
        run.init();
        run.agent(COMMIT);
        onOrigin("git branch " + branch + " main");
        github.pulls().add("acme/app", "acme/app", branch, hasPullRequest ? "main" : "elsewhere");
        run.ref = ref;

        assertThat(run.deliver().status()).isEqualTo(expected);
        assertThat(onOrigin("git rev-list --count main.." + branch))
                .isEqualTo(expected == Event.Delivery.Outcome.OPENED ? "1" : "0");
    }

    @Test
    void neverMovesTheDefaultBranch() throws IOException {
        onOrigin("git branch release main");
        github.pulls().add("acme/app", "acme/app", "main", "release");
        run.branches = new Branches("main", "release");
        run.ref = "main";
        String reason =
                "main is the repository's default branch, which Postern never pushes to: set branch to another name";
        CourierRun early = newRun();
        early.branches = run.branches;
        assertThat(early.init().reason()).isEqualTo(reason);

        onOrigin("git symbolic-ref HEAD refs/heads/release");
        run.init();
        run.agent(COMMIT);
        onOrigin("git symbolic-ref HEAD refs/heads/main");

        assertThat(run.deliver().reason()).isEqualTo(reason);
        assertThat(onOrigin("git rev-list --count main")).isEqualTo("1");
    }

    @Test
    void aRejectedPushQuotesTheServer() throws IOException {
        onOrigin(
                "printf '#!/bin/sh\\necho Commits must be signed\\nexit 1' > hooks/pre-receive; chmod +x hooks/pre-receive");

        assertFailedAndUntouched(run.run(COMMIT), "the push was rejected", "Commits must be signed");
    }

    @Test
    void deliversThroughAForkWithABrokerCredentialForEachRepository() throws IOException {
        github.repositories().fork("acme/app", "bot/app");
        try (Server broker = new Server(_ ->
                Server.Response.json(200, Map.of("username", "x-access-token", "password", GitHubStandIn.TOKEN)))) {
            run.url = github.cloneUrl("bot/app");
            run.credential = new CredentialSource.Broker(URI.create(broker.url()), "run-credential");

            assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");

            assertThat(broker.requests())
                    .map(request -> request.json().path("repo").asText())
                    .containsExactly("bot/app", "acme/app", "acme/app", "bot/app");
        }
        assertThat(github.pulls().all().getFirst().source()).isEqualTo("bot/app");
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void deliversToARenamedRepository() throws IOException {
        useFormerName();

        assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");
    }

    @Test
    void aPushIsNotRedirectedToAnotherOrigin() throws IOException {
        try (Server elsewhere = new Server(_ -> Server.Response.json(200, Map.of()))) {
            run.init();
            run.agent(COMMIT);
            github.intercept((request, next) -> request.uri().toString().contains("receive-pack")
                    ? Server.Response.redirect(307, elsewhere.url() + request.uri())
                    : next.handle(request));

            assertFailedAndUntouched(run.deliver(), "the push failed");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void aForkNeedsNoPullRequestsOfItsOwnAndMayBeAForkOfAFork() throws IOException {
        useFork();
        github.repositories().fork("bot/app", "other/app");
        github.repositories().set("other/app", "has_pull_requests", false);
        run.url = github.cloneUrl("other/app");

        assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503, 0})
    void aForgeApiThatIsDownDuringInitDoesNotFailTheRun(int status) throws IOException {
        github.intercept((request, next) -> {
            if (!request.uri().toString().matches("/api/.*|.*receive-pack")) {
                return next.handle(request);
            }
            if (status == 0) {
                throw new IOException("dropped");
            }
            return new Server.Response(status, Map.of(), "");
        });
        assertThat(run.init().reason()).isNull();
        github.intercept((request, next) -> next.handle(request));
        run.agent(COMMIT);

        assertThat(run.deliver().url()).isNotNull();
    }

    @Test
    void deliversWithATokenThatMayReadOnlyPullRequests() throws IOException {
        github.intercept((request, next) -> request.uri().getPath().matches("/api/.*(?<!/pulls)")
                ? Server.Response.json(403, Map.of())
                : next.handle(request));

        assertThat(run.run(COMMIT).url()).isNotNull();
    }

    @Test
    void thePullRequestSaysWhatEachOfItsRunsCost() throws IOException {
        run.costUsd = 1.234;
        run.run(COMMIT);
        run = newRun();
        run.ref = "agent/run";
        run.costUsd = 0.0012;

        run.run("put b.txt two; commit");

        assertThat(github.pulls().all().getFirst().body())
                .containsSubsequence(
                        "The model calls for this work cost about $1.23.",
                        "The run `ns/run` pushed",
                        "cost about $0.0012.");
    }
}
