package dev.postern.courier.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on an open pull request that conflicts with its base. */
class ConflictTest extends CourierFixture {
    private String before;

    @BeforeEach
    void openAPullRequestThatConflicts() throws IOException {
        inFreshClone("printf 'a\\0' > logo; put gone x; commit; git push -q");
        run.run("put README.md ours; commit");
        before = onOrigin("git rev-parse agent/run");
        inFreshClone("put README.md theirs; commit; git push -q");
        run = newRun();
        run.continueBranch = true;
        run.commitChanges = true;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git merge origin/main || true",
                "git merge origin/main || git add -A",
                "git merge origin/main || commit",
                "git merge origin/main || commit; put b.txt b; echo more >> README.md; commit",
                "git merge origin/main || sed -i '/^[<=]/d' README.md",
                "git -c merge.conflictStyle=diff3 merge origin/main || commit",
                "echo '* conflict-marker-size=4' > .git/info/attributes; git merge origin/main || true",
                "git cherry-pick origin/main || true",
                "git cherry-pick origin/main || commit",
                "git rebase origin/main || true",
                "git merge origin/main || commit; git mv README.md R.md; commit",
                "git cherry-pick origin/main || sed -i s/ours/OURS/ README.md; commit",
                "git merge --squash origin/main || sed -i s/ours/OURS/ README.md; commit",
                "put README.md mine; git stash -q; put README.md other; commit; git stash pop || true"
            })
    void anUnresolvedConflictIsNamedAndNeverDelivered(String script) throws IOException {
        Event.Delivery event = run.supervise(script);

        assertThat(event.status()).isEqualTo(Event.Delivery.Outcome.FAILED);
        assertThat(event.reason()).contains("unresolved conflicts", "README.md");
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(before);

        CourierRun again = newRun();
        again.branches = new Branches("agent/again", "main");
        again.redeliver(run, event.kept());
        assertThat(onOrigin("git log --all -p")).doesNotContain("<<<<", ">>>>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            printf 'b\\0' > logo | printf 'c\\0' > logo | logo
            git rm -q gone       | put gone changed     | gone
            put gone changed     | git rm -q gone       | gone
            """)
    void aConflictWithoutMarkersIsNamedAndNeverDelivered(String theirs, String ours, String file) throws IOException {
        inFreshClone("git revert --no-edit HEAD; " + theirs + "; commit; git push -q");

        assertThat(run.supervise(ours + "; commit; git merge origin/main || true")
                        .reason())
                .contains("unresolved conflicts in " + file);
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(before);
    }

    @Test
    void withoutCommitChangesTheCommitsAreDeliveredAndTheConflictIsNamed() throws IOException {
        run.commitChanges = false;

        assertThat(run.supervise(COMMIT + "; git merge origin/main || true").reason())
                .contains("unresolved conflicts in README.md");
        assertThat(onOrigin("git show agent/run:README.md agent/run:a.txt")).isEqualTo("ours\none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            git merge -q --no-edit -X ours origin/main                      ; ours
            git merge origin/main || put README.md both                     ; both
            git merge origin/main || git checkout --ours README.md          ; ours
            git merge origin/main || commit && put README.md both && commit ; both
            """)
    void aMergeThatResolvesTheConflictIsPushed(String script, String content) throws IOException {
        assertThat(run.supervise(script).url()).endsWith("/pull/1");
        assertThat(onOrigin("git merge-base --is-ancestor main agent/run; git show agent/run:README.md"))
                .isEqualTo(content);
    }

    @Test
    void aConflictInAFileThatTheOtherSideRenamedIsRefused() throws IOException {
        Event.Delivery event = run.supervise("""
                seq 20 > n; commit; git checkout -qb x; sed -i s/^3$/x/ n; git mv n m; commit; git checkout -q -
                sed -i s/^3$/y/ n; commit; git cherry-pick x || commit""");

        assertThat(event.reason()).contains("unresolved conflicts", "line 3 of m");
    }

    @Test
    void exampleMarkersMayBeEditedAndDoNotHideARealConflictInTheSameFile() throws IOException {
        run.supervise("{ seq 20; printf '<<<<<<< HEAD\\nyours\\n=======\\nmine\\n>>>>>>> topic\\n'; } > guide.md");
        run = newRun();
        run.continueBranch = true;
        assertThat(run.supervise("sed -i s/mine/theirs/ guide.md; commit").url())
                .isNotNull();

        run = newRun();
        run.continueBranch = true;
        Event.Delivery event = run.supervise("""
                git checkout -qb x; sed -i s/^3$/x/ guide.md; commit; git checkout -q -
                sed -i s/^3$/y/ guide.md; commit; git merge x || commit""");

        assertThat(event.reason()).contains("unresolved conflicts", "line 3 of guide.md");
    }

    @Test
    void manyLargeConflictsAreRefusedWithoutBeingHeldInMemory() throws IOException {
        Event.Delivery event = run.supervise(
                "for n in 1 2 3; do { echo '<<<<<<< a'; head -c 3M /dev/zero | tr '\\0' $n; printf '\\n=======\\n>>>>>>> b\\n'; } > $n.txt; done; commit");

        assertThat(event.reason()).contains("unresolved conflicts", "the limit of 8 MiB in 3.txt");
    }

    @Test
    void exampleMarkersInDocumentationAreNotAConflict() throws IOException {
        String example = "printf '<<<<<<< HEAD\\nyours\\n=======\\nmine\\n>>>>>>> topic\\n'";

        assertThat(run.supervise(example + " >> README.md; " + example + " > fixture.txt")
                        .url())
                .isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"git rebase -q -X theirs origin/main", "git rebase origin/main || put README.md ours"})
    void aRebaseOverwritesNothingAndCanGoToANewBranch(String script) throws IOException {
        Event.Delivery event = run.supervise(script);
        assertThat(event.reason()).contains("rewrote history", "redeliver it to a new branch");
        assertThat(newRun().redeliver(run, event.kept()).reason()).contains("rewrote history");
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(before);

        CourierRun again = newRun();
        again.branches = new Branches("agent/rebased", "main");
        assertThat(again.redeliver(run, event.kept()).url()).endsWith("/pull/2");
        assertThat(onOrigin("git rev-parse agent/rebased~")).isEqualTo(onOrigin("git rev-parse main"));
        assertThat(onOrigin("git show agent/rebased:README.md")).isEqualTo("ours");
    }

    @Test
    void editsThatGitStashedForAnUnfinishedRebaseAreKept() throws IOException {
        Event.Delivery event = run.supervise("put gone edited; git rebase --autostash origin/main || true");

        assertThat(inKeptWork("git show " + event.kept().others().getLast().commit() + ":gone"))
                .isEqualTo("edited");
    }

    @Test
    void aRebaseWithStepsLeftDeliversNoPartOfTheCommits() throws IOException {
        Event.Delivery event = run.supervise(COMMIT + "; git rebase origin/main || put README.md both");

        assertThat(event.reason()).isEqualTo("the agent left a rebase unfinished");
        assertThat(event.kept().commit()).isEqualTo(run.agent("git rev-parse agent/run"));
        assertThat(inKeptWork("git show " + event.kept().others().getFirst().commit() + ":README.md"))
                .isEqualTo("both");
    }
}
