package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.forge.http.TransientFailure;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubIssues;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClaimsTest extends IssueWorkerFixture {
    @Test
    void aFailureGetsOneCommentWithoutMentionsAndANewLabelStartsOneMoreRun() throws RunFailure {
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        store.endRunningAgents(null, "ask @octo about ghp" + "_" + "a1B2c3".repeat(6));
        poll();
        poll();
        assertThat(issue.labels()).containsExactly("agent-blocked");
        assertThat(issue.comments())
                .singleElement()
                .asString()
                .contains(store.status().lastAgent(), "ask @\u2060octo about ***");

        issue.label(WRITER, READY);
        poll();
        poll();
        assertThat(store.released).hasSize(2).allMatch(agent -> agent.getSpec().continueBranch());
        assertThat(issue.labels()).containsExactly("agent-working");
    }

    @Test
    void deletingAnAgentOrItsSpawnerBlocksTheIssueAndRunsNothingAgain() throws RunFailure {
        GitHubIssues.Issue first = openLabelledIssue("first");
        GitHubIssues.Issue second = openLabelledIssue("second");
        poll();
        store.agents.clear();
        poll();
        worker.abandonClaims(store);

        assertThat(releasedParameters("issue_body")).containsExactly("first", "second");
        assertThat(List.of(first, second))
                .allMatch(issue -> issue.labels().equals(Set.of("agent-blocked"))
                        && issue.comments().getFirst().contains("was deleted"));
    }

    /** The operator dies right after its n-th write, to the cluster or to the forge, for every n. */
    @Test
    void oneLabelGivesOneRunAndOneCommentWhereverTheOperatorCrashes() throws RunFailure {
        poll();
        AtomicInteger writesLeft = new AtomicInteger();
        store.afterWrite = () -> {
            if (writesLeft.decrementAndGet() == 0) {
                throw new IllegalStateException("killed");
            }
        };
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            if (request.uri().getPath().contains("/issues/")
                    && !request.method().equals("GET")) {
                store.afterWrite.run();
            }
            return response;
        });
        int n = 0;
        do {
            writesLeft.set(++n);
            GitHubIssues.Issue issue = openLabelledIssue("text " + n);
            for (int polls = 0; polls < 4; polls++) {
                try {
                    poll();
                } catch (IllegalStateException | TransientFailure _) {
                    restartOperator();
                }
                assertThat(store.released.size() < n || !issue.labels().contains(READY))
                        .as("the labels are swapped before a run")
                        .isTrue();
                store.endRunningAgents(null, "failed");
            }
            assertThat(store.released).as("killed after write %d", n).hasSize(n);
            assertThat(issue.labels()).containsExactly("agent-blocked");
            assertThat(issue.comments()).hasSize(1);
            assertThat(store.agents).noneMatch(Agent::awaitsRelease);
        } while (writesLeft.get() <= 0);
        assertThat(n).isGreaterThan(10);
    }

    @Test
    void anInaccessibleRepositoryIsNotMistakenForDeletedIssues() throws RunFailure {
        GitHubIssues.Issue issue = openLabelledIssue("text");
        poll();
        store.endRunningAgents(PULL, null);
        github.intercept((_, _) -> Server.Response.json(404, Map.of()));
        assertThatThrownBy(this::poll).hasMessageContaining("404");

        github.intercept((request, next) -> next.handle(request));
        poll();

        assertThat(issue.labels()).isEmpty();
    }

    @Test
    void aLockedIssueIsStillBlockedAndDelaysNoOther() throws RunFailure {
        GitHubIssues.Issue locked = openLabelledIssue("locked");
        openLabelledIssue("next");
        poll();
        store.endRunningAgents(null, "failed");
        github.intercept((request, next) -> request.text().contains("Postern has stopped")
                ? Server.Response.json(403, Map.of("message", "locked"))
                : next.handle(request));

        assertThatThrownBy(this::poll).hasMessageContaining("locked");

        assertThat(locked.labels()).containsExactly("agent-blocked");
        assertThat(store.released).hasSize(2);
    }

    @Test
    void aSuspendedSpawnerStartsNothingButCompletesItsClaims() throws RunFailure {
        GitHubIssues.Issue running = openLabelledIssue("first");
        openLabelledIssue("second");
        poll();
        store.setSpec("issues: {}\nsuspend: true");
        store.endRunningAgents(PULL, null);

        poll();

        assertThat(running.labels()).isEmpty();
        assertThat(store.released).hasSize(1);
    }

    @Test
    void aLockedIssueDoesNotKeepADeletedSpawnersOtherIssuesWorking() throws RunFailure {
        store.setSpec("issues: { maxConcurrentRuns: 2 }");
        List<GitHubIssues.Issue> issues = List.of(openLabelledIssue("locked"), openLabelledIssue("next"));
        poll();
        github.intercept((request, next) ->
                request.method().equals("POST") && request.uri().getPath().endsWith("/1/comments")
                        ? Server.Response.json(403, Map.of("message", "locked"))
                        : next.handle(request));

        assertThatThrownBy(() -> worker.abandonClaims(store)).hasMessageContaining("locked");

        assertThat(issues).allSatisfy(issue -> assertThat(issue.labels()).containsExactly("agent-blocked"));
    }

    @Test
    void anOrphanedAgentThatTheCacheHasNotSeenIsReplacedAndNotReleased() throws RunFailure {
        store.cacheIsBehind = true;
        openLabelledIssue("text");
        store.setSpec("issues: {}\nparameters: { team: old }");
        store.afterWrite = () -> {
            throw new IllegalStateException("killed");
        };
        assertThatThrownBy(this::poll).hasMessage("killed");
        assertThat(store.agents).singleElement().matches(Agent::awaitsRelease);

        store.afterWrite = () -> {};
        store.setSpec("issues: {}\nparameters: { team: new }");
        poll();

        assertThat(releasedParameters("team")).containsExactly("new");
    }
}
