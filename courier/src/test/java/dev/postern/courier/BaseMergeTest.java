package dev.postern.courier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that starts with a merge of the base, for an agent that can only edit files. */
class BaseMergeTest extends CourierFixture {
    private String branchTip;

    @BeforeEach
    void openAPullRequest() throws IOException {
        pushTo("main", "put a.txt start; put b.txt start; commit");
        github.pulls().add("acme/app", "acme/app", ISSUE, "main");
        branchTip = inFreshClone("put a.txt ours; put b.txt ours; commit; git push -q origin HEAD:refs/heads/" + ISSUE
                + "; git rev-parse HEAD");
        nextRun(ISSUE, true);
        run.followsUp = true;
        run.commitChanges = true;
        run.merge = InitPlan.Merge.ONLY;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theResolvedMergeIsPushedOnTopOfTheBranchAndTheBasesChangesPassNoPolicy(boolean shallow) throws IOException {
        String base = pushTo("main", "put a.txt theirs; put keys/new 1; commit");
        run.depth = shallow ? 1 : null;
        run.policy = new Policy(2, null, List.of("keys/"), List.of(), List.of());
        run.maxRounds = 2;

        Event.Delivery event = run.rounds("grep -q '^<<<<<<<' a.txt", "put a.txt both");

        assertThat(run.initResult().promptNotes())
                .contains("A merge of main", "- \"a.txt\"")
                .doesNotContain("b.txt");
        assertThat(run.feedback).singleElement().asString().contains("unresolved conflicts in a.txt");
        assertThat(event.reason()).isNull();
        assertThat(onOrigin("git log -1 --format='%%P %%s' %1$s; git show %1$s:a.txt %1$s:keys/new".formatted(ISSUE)))
                .isEqualTo(branchTip + " " + base + " Merge the base branch\nboth\n1");
    }

    @Test
    void aFileThatTheBaseDeletedStaysUnlessTheAgentEmptiesIt() throws IOException {
        pushTo("main", "git rm -q a.txt b.txt; commit");

        assertThat(run.rounds(": > a.txt").reason()).isNull();

        assertThat(run.initResult().promptNotes()).contains("the other deleted", "a.txt", "b.txt");
        assertThat(onOrigin("git ls-tree --name-only " + ISSUE + " | xargs")).isEqualTo("README.md b.txt");
    }

    @Test
    void aMergeWithoutAConflictNeedsNoAgent() throws IOException {
        pushTo("main", "put c.txt theirs; commit");

        assertThat(run.init().reason()).isNull();

        assertThat(run.initResult().merge()).isEqualTo(new InitResult.BaseMerge(List.of(), true));
    }
}
