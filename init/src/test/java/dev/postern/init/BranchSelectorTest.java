package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Server;
import dev.postern.protocol.plan.Branches;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which branch a run gets, and where it starts. */
class BranchSelectorTest extends InitFixture {

    @ParameterizedTest
    @CsvSource({
        "fix, fix/it, 'fix/it cannot be created, because git does not allow it beside the branch fix'",
        "agent/run/x/y, agent/run, 'agent/run cannot be created, because git does not allow it beside the branch agent/run/x/y'",
        "agent/run, agent/run, set continueBranch",
        "topic, topic, the branch topic already exists"
    })
    void aUsersNameThatCannotBeUsedFailsInInit(String existing, String branch, String reason) throws IOException {
        inFreshClone("put x y; commit; git push -q origin HEAD:refs/heads/" + existing);
        run.branches = new Branches(branch, "main");

        assertThat(run.init().reason()).contains(reason);
    }

    @Test
    void anEarlierAgentOfTheSameNameKeepsItsBranch() throws IOException {
        String earlier = openPullRequest("agent/run");
        run.generatedBranch = true;

        assertStarts("agent/run_2", onOrigin("git rev-parse main"));
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(earlier);
    }

    @Test
    void eachMergeGivesTheNextNumberAlsoForAnApp() throws IOException {
        openPullRequest(ISSUE + "_2");
        String base = merge("squash");
        nextRun(ISSUE, true);
        run.useApp();

        assertStarts(ISSUE + "_3", base);
        assertThat(github.apps().grants())
                .allMatch(grant -> grant.revoked() && !grant.permissions().containsValue("write"));
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(ints = 1)
    void workThatWasClosedUnmergedIsContinuedDespiteAnOlderMerge(Integer depth) throws IOException {
        openPullRequest(ISSUE);
        merge("squash");
        onOrigin("git branch -D " + ISSUE);
        String tip = openPullRequest(ISSUE);
        github.pulls().close(2);
        inFreshClone("put other x; commit; git push -q");
        nextRun(ISSUE, true);
        run.depth = depth;

        assertStarts(ISSUE, tip);
    }

    @Test
    void aForgeThatFailsOnceIsAskedAgainWhetherTheBranchWasMerged() throws IOException {
        openPullRequest(ISSUE);
        String base = merge("squash");
        AtomicBoolean spent = new AtomicBoolean();
        github.intercept((request, next) -> request.query().containsValue("closed") && !spent.getAndSet(true)
                ? new Server.Response(503, Map.of(), "")
                : next.handle(request));
        nextRun(ISSUE, true);

        assertStarts(ISSUE + "_2", base);
    }

    @Test
    void aUsersBranchWithCommitsAfterItsMergeIsContinued() throws IOException {
        openPullRequest("agent/deps");
        merge("merge");
        String tip = pushTo("agent/deps", "put late x; commit");
        nextRun("agent/deps", false);

        assertStarts("agent/deps", tip);
    }

    @Test
    void aUsersBranchThatWasSquashedFailsUntilTheBaseIsMergedIntoIt() throws IOException {
        openPullRequest("agent/deps");
        merge("squash");
        nextRun("agent/deps", false);
        assertThat(run.init().reason()).contains("was squashed or rebased into main", "merge main into it");

        String tip = pushTo("agent/deps", "git merge --no-edit -X theirs main~");
        nextRun("agent/deps", false);
        assertStarts("agent/deps", tip);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFollowUpWhosePullRequestIsClosedFailsInInit(boolean generated) throws IOException {
        openPullRequest(ISSUE);
        github.pulls().close(1);
        nextRun(ISSUE, generated);
        run.followsUp = true;

        assertThat(run.init().reason()).contains("has been closed or merged");
    }
}
