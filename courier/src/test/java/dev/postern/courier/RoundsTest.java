package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubCommits;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.protocol.event.CheckResult;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.plan.TextTemplate;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The courier's decisions between rounds. {@code VerifierIT} has the real supervisor and verifier. */
class RoundsTest extends CourierFixture {
    private static final String CHECK = "grep -q right a.txt || { echo \"found $(cat a.txt)\"; exit 1; }";
    private static final String WRONG = "put a.txt wrong; commit";
    private static final String RIGHT = "put a.txt right; commit";

    @BeforeEach
    void allowThreeRounds() {
        run.maxRounds = 3;
        run.draft = false;
    }

    private GitHubPulls.Pull pull() {
        return github.pulls().all().getFirst();
    }

    @Test
    void aFailedCheckGoesBackAndTheCommitThatPassesIsPushedWithItsEvidence() throws IOException {
        run.verifyWith(CHECK, false);
        run.costUsd = 0.25;

        run.page = "https://postern.example/runs/ns/run";

        Event.Delivery event = run.rounds(WRONG, "put src/a.test.js x; put src/a.js x; " + RIGHT);

        String pushed = onOrigin("git rev-parse agent/run");
        assertThat(run.verifiedCommits).hasSize(2).endsWith(pushed);
        assertThat(run.feedback).singleElement().asString().contains("found wrong");
        assertThat(event.rounds()).isEqualTo(2);
        assertThat(event.checks()).containsExactly(new CheckResult("test", true, 75));
        assertThat(event.kept()).isNull();
        assertThat(pull().body())
                .contains(
                        "Postern checked the commit " + pushed,
                        "| `test` | ✅ passed | 1 min 15 s |",
                        "touches\n\n```text\na.txt\nsrc/a.test.js\n```",
                        "after 2 rounds with the model sonnet",
                        "$0.25",
                        "[See the run](https://postern.example/runs/ns/run)");
        assertThat(github.commits().statuses())
                .containsExactly(new GitHubCommits.Status(pushed, "postern/verify", "success", "The check passed"));
    }

    @Test
    void afterTheLastRoundTheWorkIsKept() throws IOException {
        run.verifyWith(CHECK, false);

        Event.Delivery event = run.rounds(WRONG, "put a.txt two; commit", "put a.txt three; commit", RIGHT);

        assertFailedAndUntouched(event, "the check test failed", "the last of 3 rounds");
        assertThat(event.cause()).isEqualTo(Event.Delivery.Cause.CHECKS);
        assertThat(event.checks()).containsExactly(new CheckResult("test", false, 2));
        assertThat(inKeptWork("git show kept:a.txt")).isEqualTo("three");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "git commit -q --allow-empty -m Again", "echo right > a.txt"})
    void aRoundThatChangesNoCommittedFileEndsTheRunAndIsNotCheckedAgain(String second) throws IOException {
        run.verifyWith(CHECK, false);

        assertFailedAndUntouched(run.rounds(WRONG, second, RIGHT), "round 2 changed nothing");
        assertThat(run.verifiedCommits).hasSize(1);
    }

    @Test
    void aDraftShowsTheFailureWithoutSecretsAndALaterRunMakesItReady() throws IOException {
        run.verifyWith("echo the-registry-password @octo; " + CHECK, true);
        run.addRunSecret("NPM", "the-registry-password");

        Event.Delivery draft = run.rounds(WRONG, "true");

        assertThat(draft.reason()).isEqualTo("it is a draft, since the check test failed; round 2 changed nothing");
        assertThat(pull().draft()).isTrue();
        assertThat(pull().body())
                .contains("| `test` | ❌ failed |", "found wrong")
                .doesNotContain("registry-password", "@octo");
        assertThat(run.log.toString(UTF_8)).doesNotContain("registry-password");

        continueWith(RIGHT);
        assertThat(pull().draft()).isFalse();
        assertThat(pull().body()).doesNotContain("❌", "found wrong");

        continueWith(WRONG);
        assertThat(pull().draft()).isTrue();
        assertThat(github.commits().statuses())
                .map(GitHubCommits.Status::state)
                .containsExactly("failure", "success", "failure");
    }

    private void continueWith(String script) throws IOException {
        nextRun("agent/run", false);
        run.draft = false;
        run.verifyWith(CHECK, true);
        assertThat(run.rounds(script).url()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"git rm -q deploy.key; git commit -q --amend --no-edit", "git reset -q --hard HEAD~; " + RIGHT})
    void aRefusedCommitIsNamedAndCanBeRewritten(String mend) throws IOException {
        Event.Delivery event = run.rounds(
                "put deploy.key x; " + RIGHT + "; git rev-parse HEAD > ../first",
                "git rm -q deploy.key; commit",
                "git reset -q --hard $(cat ../first); " + mend);

        assertThat(run.feedback)
                .hasSize(2)
                .allSatisfy(again ->
                        assertThat(again).asString().contains("deploy.key in commit " + run.agent("cat ../first")));
        assertThat(onOrigin("git log --format= --name-only main..agent/run")).isEqualTo("a.txt");
        assertThat(event.reason()).isNull();
        assertThat(event.kept()).isNull();
    }

    @Test
    void eachRoundReplacesPosternsOwnCommit() throws IOException {
        run.commitChanges = true;

        run.rounds("put a.txt right; put deploy.key x", "rm deploy.key");

        assertThat(onOrigin("git log --format= --name-only main..agent/run")).isEqualTo("a.txt");
    }

    @Test
    void aRoundThatOnlyMendsAMessageIsChecked() throws IOException {
        run.verifyWith(
                "git --git-dir %s cat-file --batch-all-objects --batch | grep -qa 'fix: Work'"
                        .formatted(run.paths.baseRepository()),
                false);

        assertThat(run.rounds(RIGHT, "git commit -q --amend -m 'fix: Work'").url())
                .isNotNull();
    }

    @Test
    void anAgentThatFailsWhileItRewritesLosesNeitherItsRefusedCommitsNorItsSummary() throws IOException {
        run.summary = "Title: All of it";
        run.exitCodeAfterFeedback = 1;

        KeptWork kept = run.rounds(
                        RIGHT + "; put deploy.key x; commit", "git reset -q --hard main; put b.txt again; commit")
                .kept();

        assertThat(inKeptWork("git show " + kept.others().getFirst().commit() + ":a.txt"))
                .isEqualTo("right");
        assertThat(run.kept(KeptFile.SUMMARY).orElseThrow()).asString(UTF_8).isEqualTo("Title: All of it");
    }

    @Test
    void failingWorkIsNotPushedToAPullRequestThatCannotBecomeADraft() throws IOException {
        String before = openPullRequest("agent/run");
        run.continueBranch = true;
        run.verifyWith(CHECK, true);
        interceptOnce(
                request -> request.uri().getPath().endsWith("/graphql"), (_, _) -> Server.Response.json(403, Map.of()));

        assertThat(run.rounds(WRONG, "true").reason()).contains("could not mark the pull request as a draft");
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(before);
    }

    @Test
    void anAgentThatForgotToCommitIsTold() throws IOException {
        assertThat(run.rounds("put a.txt right", "commit").url()).isNotNull();
        assertThat(run.feedback).singleElement().asString().contains("no commit to deliver");
    }

    @Test
    void aRefusalThatTheAgentCannotMendEndsTheRunAtOnce() throws IOException {
        run.addRunSecret("NPM", "the-registry-password");
        run.title = TextTemplate.of("the-registry-password");

        assertFailedAndUntouched(run.rounds(RIGHT), "the pull request's title");
        assertThat(run.feedback).isEmpty();
    }

    @Test
    void workThatTheAgentWithdrawsIsKeptAndTheRunFails() throws IOException {
        run.verifyWith(CHECK, true);
        run.commitChanges = true;

        Event.Delivery event = run.rounds("put a.txt wrong", "rm a.txt");

        assertFailedAndUntouched(event, "the check test failed", "withdrew its work");
        assertThat(inKeptWork("git show " + event.kept().commit() + ":a.txt")).isEqualTo("wrong");
    }

    @Test
    void whenTheSupervisorHasNoTimeForAnotherRoundTheLastVerdictStands() throws IOException {
        run.verifyWith(CHECK, false);
        run.afterLastScript =
                channel -> CourierRun.send(channel, new CourierMessage.NoMoreRounds("the deadline passed"));

        assertFailedAndUntouched(run.rounds(WRONG), "the check test failed", "since the deadline passed");
    }

    @Test
    void theEditsOfAnEarlierRoundSurviveASupervisorThatDiesAfterACheckpoint() throws IOException {
        run.verifyWith(CHECK, false);
        run.commitChanges = true;
        run.afterLastScript = channel -> {
            run.agent("put b.txt later; git add b.txt; git commit -qm Later");
            CourierRun.send(
                    channel, new CourierMessage.Checkpoint(new FoundWork(run.bundleHead(), null, List.of()), false));
            channel.close();
        };

        KeptWork kept = run.rounds("put a.txt wrong").kept();

        assertThat(inKeptWork("git show kept:b.txt " + kept.others().getFirst().commit() + ":a.txt"))
                .isEqualTo("later\nwrong");
    }

    @Test
    void aVerifierThatDiesOpensNoDraftAndTheWorkIsCheckedWhenItIsRedelivered() throws IOException {
        run.verifyWith("exit " + CourierRun.VERIFIER_DIES, true);

        Event.Delivery event = run.rounds(RIGHT);

        assertFailedAndUntouched(event, "the verifier ended during the check test");
        CourierRun again = newRun();
        again.verifyWith(CHECK, false);
        assertThat(again.redeliver(run, event.kept()).checks()).containsExactly(new CheckResult("test", true, 75));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAppPostsTheStatusOnlyIfItMay(boolean may) throws IOException {
        run.useApp();
        github.apps()
                .setInstallationPermissions(
                        Map.of("contents", "write", "pull_requests", "write", "statuses", may ? "write" : "read"));
        run.verifyWith(CHECK, false);

        assertThat(run.rounds(RIGHT).reason()).isNull();
        assertThat(github.commits().statuses()).hasSize(may ? 1 : 0);
    }
}
