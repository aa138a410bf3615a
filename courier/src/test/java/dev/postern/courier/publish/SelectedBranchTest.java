package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The courier delivers to the branch that init selected, which may differ from the planned one. */
class SelectedBranchTest extends CourierFixture {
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
    void aGeneratedNameThatClashesWithAnotherBranchGetsASuffix(String existing, Integer depth, String chosen)
            throws IOException {
        onOrigin("for name in " + existing + "; do git branch $name main; done");
        run.generatedBranch = true;
        run.depth = depth;

        assertStarts(chosen, onOrigin("git rev-parse main"));
        assertDelivers(chosen);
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
    void afterAMergeAnIssueStartsFromTheCurrentBaseAndTheOldBranchStays(
            String style, Integer depth, boolean pushedSince) throws IOException {
        String merged = openPullRequest(ISSUE);
        String base = merge(style);
        String old = pushedSince ? pushTo(ISSUE, "put late x; commit") : merged;
        nextRun(ISSUE, true);
        run.depth = depth;

        assertStarts(ISSUE + "_2", base);
        assertDelivers(ISSUE + "_2");
        assertThat(onOrigin("git rev-parse " + ISSUE)).isEqualTo(old);
    }

    @Test
    void aUsersBranchThatWasMergedIsFastForwardedFromTheCurrentBase() throws IOException {
        openPullRequest("agent/deps");
        String base = merge("merge");
        nextRun("agent/deps", false);

        assertStarts("agent/deps", base);
        assertDelivers("agent/deps");
    }

    @Test
    void aRedeliveryAvoidsABranchThatAppearedDuringTheRun() throws IOException {
        run.generatedBranch = true;
        run.init();
        run.agent(COMMIT);
        onOrigin("git branch agent main");
        KeptWork kept = run.deliver().kept();
        CourierRun again = newRun();
        again.generatedBranch = true;

        assertThat(again.redeliver(run, kept).change().branch()).isEqualTo("agent_2/run");
    }
}
