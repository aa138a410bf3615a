package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.kit.GitHubPulls;
import dev.postern.kit.Server;
import dev.postern.protocol.event.KeptWork;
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
class BranchSelectorTest extends ForgeFixture {
    private static final String ISSUE = "agents/issue-1";

    private static final Map<String, String> MERGES = Map.of(
            "squash", "git merge -q --squash $branch; git commit -qm Squash",
            "rebase", "git cherry-pick main..$branch",
            "merge", "git merge -q --no-ff --no-edit $branch");

    private void nextRun(String branch, boolean generated) throws IOException {
        run = newRun();
        run.branches = new Branches(branch, "main");
        run.generatedBranch = generated;
        run.continueBranch = true;
    }

    /** Opens a pull request from a new branch, and returns its tip. */
    private String propose(String branch) throws IOException {
        github.pulls().add("acme/app", "acme/app", branch, "main");
        return person(
                "put a.txt $RANDOM; commit; git push -q origin HEAD:refs/heads/" + branch + "; git rev-parse HEAD");
    }

    /** Merges the latest pull request, between two other changes of the base, and returns the base's tip. */
    private String merge(String style) throws IOException {
        GitHubPulls.Pull pull = github.pulls().all().getLast();
        String commit = person("branch=origin/" + pull.head() + "; put before $RANDOM; commit; { " + MERGES.get(style)
                + "; } &>/dev/null; git rev-parse HEAD; put a.txt later-$RANDOM; commit; git push -q");
        github.pulls().merged(pull.number(), commit);
        return onOrigin("git rev-parse main");
    }

    private String addTo(String branch, String script) throws IOException {
        return person(
                "git checkout -q " + branch + "; { " + script + "; } >/dev/null; git push -q; git rev-parse HEAD");
    }

    private void assertStarts(String branch, String commit) throws IOException {
        assertThat(run.init().reason()).isNull();
        assertThat(run.agent("git branch --show-current; git rev-parse HEAD")).isEqualTo(branch + "\n" + commit);
        assertThat(Json.read(run.paths.terminationMessage(), Branches.class)).isEqualTo(new Branches(branch, "main"));
    }

    private void assertDelivers(String branch) throws IOException {
        run.agent("put a.txt ours-$RANDOM; commit");
        assertThat(run.deliver().change().branch()).isEqualTo(branch);
        assertThat(onOrigin("git rev-parse " + branch)).isEqualTo(run.agent("git rev-parse HEAD"));
    }

    @ParameterizedTest
    @CsvSource({
        "agent, , agent_2/run",
        "agent, 1, agent_2/run",
        "agent/run/x, 1, agent/run_2",
        "agent agent_2 agent_3/run/x, , agent_3/run_2",
        "agent-x agent/run-2 agent/runner/x, , agent/run"
    })
    void aGeneratedNameThatCannotExistGivesWay(String existing, Integer depth, String chosen) throws IOException {
        onOrigin("for name in " + existing + "; do git branch $name main; done");
        run.generatedBranch = true;
        run.depth = depth;

        assertStarts(chosen, onOrigin("git rev-parse main"));
        assertDelivers(chosen);
    }

    @ParameterizedTest
    @CsvSource({
        "fix, fix/it, git cannot hold a branch fix/it beside the branch fix",
        "agent/run/x/y, agent/run, git cannot hold a branch agent/run beside the branch agent/run/x/y",
        "agent/run, agent/run, set continueBranch",
        "topic, topic, the branch topic already exists"
    })
    void aUsersNameThatCannotBeUsedFailsInInit(String existing, String branch, String reason) throws IOException {
        person("put x y; commit; git push -q origin HEAD:refs/heads/" + existing);
        run.branches = new Branches(branch, "main");

        assertThat(run.init().reason()).contains(reason);
    }

    @Test
    void anEarlierAgentOfTheSameNameKeepsItsBranch() throws IOException {
        String earlier = propose("agent/run");
        run.generatedBranch = true;

        assertStarts("agent/run_2", onOrigin("git rev-parse main"));
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(earlier);
    }

    @Test
    void laterRunsFindTheChosenNameEvenWhenItsCauseIsGone() throws IOException {
        onOrigin("git branch agents main");
        nextRun(ISSUE, true);
        assertStarts("agents_2/issue-1", onOrigin("git rev-parse main"));
        assertDelivers("agents_2/issue-1");
        onOrigin("git branch -D agents");

        nextRun(ISSUE, true);
        run.followsUp = true;
        assertStarts("agents_2/issue-1", onOrigin("git rev-parse agents_2/issue-1"));
        assertDelivers("agents_2/issue-1");
        assertThat(github.pulls().all()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"squash,, false", "squash, 1, true", "rebase, 1, false", "merge,, true", "merge, 1, false"})
    void afterAMergeAnIssueStartsFromTodaysBaseAndTheOldBranchStays(String style, Integer depth, boolean pushedSince)
            throws IOException {
        String merged = propose(ISSUE);
        String base = merge(style);
        String old = pushedSince ? addTo(ISSUE, "put late x; commit") : merged;
        nextRun(ISSUE, true);
        run.depth = depth;

        assertStarts(ISSUE + "_2", base);
        assertDelivers(ISSUE + "_2");
        assertThat(onOrigin("git rev-parse " + ISSUE)).isEqualTo(old);
    }

    @Test
    void eachMergeGivesTheNextNumberAlsoForAnApp() throws IOException {
        propose(ISSUE + "_2");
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
        propose(ISSUE);
        merge("squash");
        onOrigin("git branch -D " + ISSUE);
        String tip = propose(ISSUE);
        github.pulls().close(2);
        person("put other x; commit; git push -q");
        nextRun(ISSUE, true);
        run.depth = depth;

        assertStarts(ISSUE, tip);
    }

    @Test
    void aForgeThatFailsOnceIsAskedAgainWhetherTheBranchWasMerged() throws IOException {
        propose(ISSUE);
        String base = merge("squash");
        AtomicBoolean spent = new AtomicBoolean();
        github.intercept((call, next) -> call.query().containsValue("closed") && !spent.getAndSet(true)
                ? new Server.Answer(503, Map.of(), "")
                : next.answer(call));
        nextRun(ISSUE, true);

        assertStarts(ISSUE + "_2", base);
    }

    @Test
    void aUsersBranchThatTheBaseHoldsIsFastForwardedFromTodaysBase() throws IOException {
        propose("agent/deps");
        String base = merge("merge");
        nextRun("agent/deps", false);

        assertStarts("agent/deps", base);
        assertDelivers("agent/deps");
    }

    @Test
    void aUsersBranchThatWentOnAfterAMergeCommitIsContinued() throws IOException {
        propose("agent/deps");
        merge("merge");
        String tip = addTo("agent/deps", "put late x; commit");
        nextRun("agent/deps", false);

        assertStarts("agent/deps", tip);
    }

    @Test
    void aUsersBranchThatWasSquashedFailsUntilItHoldsTheSquash() throws IOException {
        propose("agent/deps");
        merge("squash");
        nextRun("agent/deps", false);
        assertThat(run.init().reason()).contains("was squashed or rebased into main", "merge main into it");

        String tip = addTo("agent/deps", "git merge --no-edit -X theirs main~");
        nextRun("agent/deps", false);
        assertStarts("agent/deps", tip);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFollowUpWhosePullRequestIsClosedFailsInInit(boolean generated) throws IOException {
        propose(ISSUE);
        github.pulls().close(1);
        nextRun(ISSUE, generated);
        run.followsUp = true;

        assertThat(run.init().reason()).contains("has been closed or merged");
    }

    @Test
    void aRedeliveryAvoidsABranchThatAppearedDuringTheRun() throws IOException {
        run.generatedBranch = true;
        run.init();
        run.agent(COMMIT);
        onOrigin("git branch agent main");
        KeptWork kept = run.deliver().kept();
        RunFolders again = newRun();
        again.generatedBranch = true;

        assertThat(again.redeliver(run, kept).change().branch()).isEqualTo("agent_2/run");
    }
}
