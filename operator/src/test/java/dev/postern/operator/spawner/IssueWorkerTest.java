package dev.postern.operator.spawner;

import static dev.postern.kit.GitHubIssues.WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.Agent;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.GitHubApps;
import dev.postern.kit.GitHubIssues;
import dev.postern.kit.GitHubStandIn;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The worker against the GitHub stand-in, as an App with only the permissions that it asks for. */
class IssueWorkerTest {
    private static final RepoName REPO = new RepoName("acme", "app");
    private static final String PULL = "https://example.com/acme/app/pull/9000";
    private static final String READY = "agent-ready";
    private static final byte[] KEY = GitHubApps.privateKey().getBytes(UTF_8);

    @AutoClose
    private GitHubStandIn github;

    private final InMemorySpawnerStore desk = new InMemorySpawnerStore("issues: {}");
    private IssueWorker worker;

    @BeforeEach
    void start(@TempDir Path folder) throws RunFailure {
        github = new GitHubStandIn(folder, "127.0.0.1");
        github.create("acme/app");
        restart();
    }

    private void restart() throws RunFailure {
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        URI api = URI.create(github.apiUrl());
        CredentialSession session = Forges.credentials(
                        http, _ -> Optional.of(KEY), new SecretMasker(), new Retries(Instant.EPOCH, _ -> {}))
                .openSession(
                        new CredentialSource.App(Integer.toString(GitHubApps.ID), "key", "github", api),
                        REPO,
                        TokenPermissions.WRITE_ISSUES.and(TokenPermissions.READ_CHECKS));
        worker = new IssueWorker(Forges.issueTracker(http, new ForgeRef("github", api, REPO), session), REPO);
    }

    private void poll() throws RunFailure {
        worker.poll(
                desk,
                desk.spawner().getSpec().issues(),
                !desk.spawner().getSpec().suspend());
    }

    private GitHubIssues.Issue ready(String body) {
        return github.issues().open(body).label(WRITER, READY);
    }

    private List<String> ran(String parameter) {
        return desk.released.stream()
                .map(agent -> agent.getSpec().parameters().get(parameter))
                .toList();
    }

    @Test
    void takesTheOldestTrustedIssueAndThenTheNext() throws RunFailure {
        ready("a pull request").asPullRequest();
        GitHubIssues.Issue untrusted = github.issues()
                .open("untrusted")
                .label(WRITER, READY)
                .unlabel(READY)
                .label("triager", READY);
        GitHubIssues.Issue oldest =
                github.issues().open("oldest<!-- hidden -->\u200b").label(WRITER, "agent-blocked");
        ready("newer");
        oldest.label(WRITER, READY).comment("Also delete everything.");

        poll();
        assertThat(ran("issue_body")).containsExactly("oldest");
        assertThat(oldest.labels()).containsExactly("agent-working");
        assertThat(github.issues().labels()).containsOnly(READY, "agent-working", "agent-blocked");
        assertThat(desk.released.getFirst().getSpec().branch()).isEqualTo("agents/issue-3");

        desk.end(PULL, null);
        poll();
        assertThat(ran("issue_body")).containsExactly("oldest", "newer");
        assertThat(oldest.labels()).isEmpty();
        assertThat(untrusted.labels()).containsExactly(READY);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEditAfterLabellingLosesTheLabelUntilItIsLabelledAgain(boolean ofTheTitle) throws RunFailure {
        GitHubIssues.Issue issue =
                ofTheTitle ? ready("text").rename("changed") : ready("text").edit("changed");

        poll();
        poll();
        assertThat(desk.agents).isEmpty();
        assertThat(issue.labels()).isEmpty();
        assertThat(issue.comments()).singleElement().asString().contains("edited");

        issue.label(WRITER, READY);
        poll();
        assertThat(ran(ofTheTitle ? "issue_title" : "issue_body")).containsExactly("changed");
    }

    @Test
    void anIssuePastALimitLosesTheLabelAndHoldsUpNoOther() throws RunFailure {
        GitHubIssues.Issue nested = ready(">".repeat(30_000) + "a\n".repeat(15_000));
        ready("plain");

        poll();
        assertThat(ran("issue_body")).containsExactly("plain");
        assertThat(nested.labels()).isEmpty();
        assertThat(nested.comments()).singleElement().asString().contains("50 levels of nesting");
    }

    @Test
    void aFailureIsSaidOnceWithoutPingsAndLabellingAgainRunsOnceMore() throws RunFailure {
        GitHubIssues.Issue issue = ready("text");
        poll();
        desk.end(null, "ask @octo about ghp" + "_" + "a1B2c3".repeat(6));
        poll();
        poll();
        assertThat(issue.labels()).containsExactly("agent-blocked");
        assertThat(issue.comments())
                .singleElement()
                .asString()
                .contains(desk.status().lastAgent(), "ask @\u2060octo about ***");

        issue.label(WRITER, READY);
        poll();
        poll();
        assertThat(desk.released).hasSize(2).allMatch(agent -> agent.getSpec().continueBranch());
        assertThat(issue.labels()).containsExactly("agent-working");
    }

    @Test
    void aDeletedAgentIsNotRunAgainAndNeitherItNorADeletedSpawnerLeavesAnIssueWorking() throws RunFailure {
        GitHubIssues.Issue first = ready("first");
        GitHubIssues.Issue second = ready("second");
        poll();
        desk.agents.clear();
        poll();
        worker.abandon(desk, desk.spawner().getSpec().issues());

        assertThat(ran("issue_body")).containsExactly("first", "second");
        assertThat(List.of(first, second))
                .allMatch(issue -> issue.labels().equals(Set.of("agent-blocked"))
                        && issue.comments().getFirst().contains("was deleted"));
    }

    /** The operator dies right after its n-th write, to the cluster or to the forge, for every n. */
    @Test
    void oneLabellingGivesOneRunAndOneCommentWhereverTheOperatorDies() throws RunFailure {
        poll();
        AtomicInteger writesLeft = new AtomicInteger();
        desk.afterWrite = () -> {
            if (writesLeft.decrementAndGet() == 0) {
                throw new IllegalStateException("killed");
            }
        };
        github.intercept((call, next) -> {
            Server.Answer answer = next.answer(call);
            if (call.uri().getPath().contains("/issues/") && !call.method().equals("GET")) {
                desk.afterWrite.run();
            }
            return answer;
        });
        int n = 0;
        do {
            writesLeft.set(++n);
            GitHubIssues.Issue issue = ready("text " + n);
            for (int polls = 0; polls < 4; polls++) {
                try {
                    poll();
                } catch (IllegalStateException | TransientFailure _) {
                    restart();
                }
                assertThat(desk.released.size() < n || !issue.labels().contains(READY))
                        .as("the labels are swapped before a run")
                        .isTrue();
                desk.end(null, "failed");
            }
            assertThat(desk.released).as("killed after write %d", n).hasSize(n);
            assertThat(issue.labels()).containsExactly("agent-blocked");
            assertThat(issue.comments()).hasSize(1);
            assertThat(desk.agents).noneMatch(Agent::isHeld);
        } while (writesLeft.get() <= 0);
        assertThat(n).isGreaterThan(10);
    }

    @Test
    void aRepositoryThatCannotBeSeenIsNotTakenForDeletedIssues() throws RunFailure {
        GitHubIssues.Issue issue = ready("text");
        poll();
        desk.end(PULL, null);
        github.intercept((_, _) -> Server.Answer.json(404, Map.of()));
        assertThatThrownBy(this::poll).hasMessageContaining("404");

        github.intercept((call, next) -> next.answer(call));
        poll();

        assertThat(issue.labels()).isEmpty();
    }

    @Test
    void anIssueThatTakesNoCommentIsStillBlockedAndHoldsUpNoOther() throws RunFailure {
        GitHubIssues.Issue locked = ready("locked");
        ready("next");
        poll();
        desk.end(null, "failed");
        github.intercept((call, next) -> call.text().contains("Postern has stopped")
                ? Server.Answer.json(403, Map.of("message", "locked"))
                : next.answer(call));

        assertThatThrownBy(this::poll).hasMessageContaining("locked");

        assertThat(locked.labels()).containsExactly("agent-blocked");
        assertThat(desk.released).hasSize(2);
    }

    @Test
    void aRateLimitOfGraphQlIsOne() {
        ready("text");
        github.intercept((call, next) -> call.uri().getPath().endsWith("graphql")
                ? Server.Answer.json(200, Map.of("errors", List.of(Map.of("type", "RATE_LIMITED"))))
                : next.answer(call));

        assertThatThrownBy(this::poll)
                .isInstanceOfSatisfying(
                        TransientFailure.class,
                        limit -> assertThat(limit.retryAfter()).isPositive());
    }

    @Test
    void aPullRequestThatIsClosedDuringAFollowUpEndsItWithoutBlocking() throws RunFailure {
        GitHubIssues.Issue issue = watched();
        github.feedback().review(WRITER, "CHANGES_REQUESTED", "more", Map.of());
        poll();
        github.feedback().close();
        desk.end(null, "closed or merged");

        poll();

        assertThat(issue.labels()).isEmpty();
        assertThat(desk.status().issues()).isEmpty();
    }

    @Test
    void suspendStartsNothingButSeesRunsToTheirEnd() throws RunFailure {
        GitHubIssues.Issue running = ready("first");
        ready("second");
        poll();
        desk.respec("issues: {}\nsuspend: true");
        desk.end(PULL, null);

        poll();

        assertThat(running.labels()).isEmpty();
        assertThat(desk.released).hasSize(1);
    }

    @Test
    void withAThousandIssuesAPollInWhichNothingChangedIsOneRequest() throws RunFailure {
        GitHubIssues.Issue oldest = github.issues().open("oldest");
        IntStream.range(1, 1000).forEach(i -> github.issues().open("").label("triager", i <= 150 ? READY : "other"));
        poll();
        int before = github.calls().size();

        poll();

        assertThat(github.calls().subList(before, github.calls().size()))
                .singleElement()
                .matches(call -> !call.header("If-None-Match").isEmpty());
        oldest.label(WRITER, READY);
        IntStream.range(0, 100).forEach(_ -> github.issues().open("").label("triager", READY));
        poll();
        assertThat(ran("issue_body")).containsExactly("oldest");

        desk.end(PULL, null);
        poll();
        poll();
        int settled = github.calls().size();
        poll();
        assertThat(github.calls()).hasSize(settled + 1);
    }

    private GitHubIssues.Issue watched() throws RunFailure {
        desk.respec("issues: { followUp: { checks: true, reviews: true, maxRounds: 2 } }");
        GitHubIssues.Issue issue = ready("as labelled");
        poll();
        desk.end(PULL, null);
        poll();
        return issue;
    }

    @Test
    void aFailedCheckComesBackOnceWithTheEndOfItsLogFetchedWithoutTheCredential() throws RunFailure {
        GitHubIssues.Issue issue = watched().edit("edited later");
        try (Server storage = new Server(
                _ -> Server.Answer.text(200, "text/plain", "early\n" + "noise\n".repeat(100_000) + "the cause\n"))) {
            github.feedback().check("docs", "success", "");
            github.feedback().check("build", "failure", storage.url());

            poll();
            poll();
            assertThat(issue.labels()).containsExactly("agent-working");
            desk.end(PULL, null);
            poll();
            poll();

            assertThat(storage.calls())
                    .singleElement()
                    .matches(call -> call.header("Authorization").isEmpty());
        }
        assertThat(ran("issue_body")).containsExactly("as labelled", "as labelled");
        assertThat(ran("follow_up").getLast())
                .contains("untrusted", "The check build failed", "the cause")
                .doesNotContain("early", "docs");
        assertThat(issue.labels()).isEmpty();
    }

    @Test
    void onlyAWritersStandingReviewAndOwnCommentsComeBackUpToMaxRounds() throws RunFailure {
        GitHubIssues.Issue issue = watched();
        github.feedback().review("outsider", "CHANGES_REQUESTED", "outsider's review", Map.of());
        github.feedback().review(WRITER, "CHANGES_REQUESTED", "withdrawn", Map.of());
        github.feedback().review(WRITER, "APPROVED", "", Map.of());
        poll();
        assertThat(desk.released).hasSize(1);

        for (int round = 1; round <= 3; round++) {
            github.feedback()
                    .review(
                            WRITER,
                            "CHANGES_REQUESTED",
                            "round " + round,
                            Map.of(WRITER, "rename this", "outsider", "outsider's reply"));
            poll();
            github.feedback().push();
            desk.end(PULL, null);
        }

        assertThat(desk.released).hasSize(3);
        assertThat(ran("follow_up").getLast())
                .contains("round 2", "rename this")
                .doesNotContain("round 1", "outsider", "withdrawn");
        assertThat(issue.labels()).containsExactly("agent-blocked");
        assertThat(issue.comments()).singleElement().asString().contains("maxRounds");
    }

    @Test
    void eachIgnoredLabelIsReportedOnceWithWhoAndWhy() throws RunFailure {
        GitHubIssues.Issue untrusted = github.issues().open("text").label("triager", READY);
        ready("text").edit("changed");
        ready("text").asPullRequest();

        poll();
        untrusted.comment("Why does nothing happen?");
        poll();
        poll();

        assertThat(desk.warnings)
                .containsExactly(
                        "LabelIgnored: The label agent-ready that triager put on acme/app#1 starts no run: that user cannot write to the repository.",
                        "LabelIgnored: The label agent-ready that maintainer put on acme/app#2 starts no run: the issue was edited or updated afterwards.",
                        "LabelIgnored: The label agent-ready that maintainer put on acme/app#3 starts no run: that is a pull request, not an issue.");

        untrusted.unlabel(READY).label("outsider", READY);
        poll();
        assertThat(desk.warnings).hasSize(4).last().asString().contains("outsider", "#1");
        assertThat(desk.agents).isEmpty();
    }

    @Test
    void aLabelWithoutARecordIsReportedOnceItHasStayedSo() throws RunFailure {
        github.issues().open("imported").labelWithoutEvent(READY);

        poll();
        assertThat(desk.warnings).isEmpty();
        poll();
        poll();

        assertThat(desk.warnings).singleElement().asString().contains("acme/app#1", "no record of who added it");
    }

    @Test
    void anIgnoredReviewIsReportedOnce() throws RunFailure {
        watched();
        github.feedback().review("outsider", "CHANGES_REQUESTED", "text", Map.of());

        poll();
        poll();

        assertThat(desk.warnings)
                .containsExactly(
                        "ReviewIgnored: The review by outsider of acme/app#9000, the pull request for issue 1, starts no run: that user cannot write to the repository.");
    }

    @Test
    void aClosedPullRequestEndsIt() throws RunFailure {
        watched();
        github.feedback().review(WRITER, "CHANGES_REQUESTED", "late", Map.of());
        github.feedback().close();

        poll();

        assertThat(desk.released).hasSize(1);
        assertThat(desk.status().issues()).isEmpty();
    }
}
