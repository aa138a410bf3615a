package dev.postern.courier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.forge.auth.Credential;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.plan.InitPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The supervisor finds the agent's work wherever it is. The courier delivers one line of work, and keeps the others.
 */
class FindingWorkTest extends CourierFixture {
    private static final String STEPS = """
            add() { put $1 $1; git add $1; git commit -qm "Add $1"; }
            back() { git checkout -q agent/run; }
            """;

    private Event.Delivery supervise(String script) throws IOException {
        return run.supervise(STEPS + script);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            git checkout -qb fix; add a; back                                            | A a
            git checkout -qb fix; add a                                                  | A a
            git checkout -q --detach; add a; back                                        | A a
            git checkout -q --detach; add a; git tag done; back                          | A a
            git checkout -qb one; add a; git checkout -qb two; add b; back               | A a A b
            git worktree add -q ../other -b fix; cd ../other; add a                      | A a
            git worktree add -q --detach inner; cd inner; add a                          | A a
            add a; add b; git checkout -q HEAD~                                          | A a A b
            add a; echo again > a; git commit -qa --amend -m Again                       | A a
            add a; add b; git reset -q --soft HEAD~2; git commit -qm Both                | A a A b
            add a; add b; GIT_SEQUENCE_EDITOR="sed -i 2s/pick/fixup/" git rebase -qi HEAD~2 | A a A b
            git checkout -qb fix; add a; back; git commit -q --allow-empty -m Nothing    | A a
            git clone -q . ../copy; (cd ../copy; git checkout -qb fix; add a); git remote add copy ../copy; git fetch -q copy; rm -rf ../copy; git checkout -q fix | A a
            git checkout -qb fix; add a; back; git merge -q --squash fix; commit         | A a
            git checkout -qb fix; add a; back; add b; git cherry-pick fix                | A a A b
            put a a; git stash -qu; git stash apply -q; commit                           | A a
            put a a; git stash -qu; add b; git stash pop -q; commit                      | A a A b
            add a; git branch backup; git tag blob HEAD:a; git gc -q                     | A a
            git clone -q . ../copy; (cd ../copy; add a); git fetch -q ../copy HEAD:fix; rm -rf ../copy    | A a
            git branch -m renamed; add a                                                 | A a
            """)
    void aSingleLineOfWorkIsDeliveredAndNothingIsKept(String script, String delivered) throws IOException {
        Event.Delivery event = supervise(script);

        assertThat(event.reason()).isNull();
        assertThat(onOrigin(changes("agent/run"))).isEqualTo(delivered);
        assertThat(event.kept()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add a; git checkout -qb other HEAD~; add b                     | the branch other                  | A b
            git checkout -qb other; add b; back; add a                     | the branch other                  | A b
            add a; git checkout -qb more; add b; back                      | the branch more                   | A a A b
            add a; put b b; git stash -qu                                  | the stash stash@{0}               | A a A b
            add b; git reset -q --hard HEAD~; add a                        | commits that the agent discarded  | A b
            git checkout -qb gone; add b; back; git branch -qD gone; add a | commits that the agent discarded  | A b
            add b; add a; GIT_SEQUENCE_EDITOR="sed -i 1d" git rebase -qi HEAD~2 | commits that a rebase dropped | A a A b
            git worktree add -q --detach ../w; (cd ../w; add b); git worktree remove ../w; add a | commits that the agent discarded | A b
            git checkout -q --detach; add b; back; add a                   | commits on a detached HEAD        | A b
            add a; git checkout -q --detach HEAD~; put a different         | the uncommitted edits             | A a
            """)
    void otherLinesOfWorkAreKeptAndNamed(String script, String name, String kept) throws IOException {
        Event.Delivery event = supervise(script);

        assertThat(onOrigin(changes("agent/run"))).isEqualTo("A a");
        assertThat(onOrigin("git show agent/run:a")).isEqualTo("a");
        assertThat(event.reason()).isEqualTo("not in the pull request: " + name);
        assertThat(github.pulls().all().getFirst().body()).contains("What this run left out", name);
        assertThat(event.kept().others())
                .containsExactly(new KeptWork.Other(name, event.kept().commit()));
        assertThat(inKeptWork(changes("kept"))).isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo two >> README.md; git stash -q                                | the stash stash@{0}              | M README.md
            add a; git reset -q --hard HEAD~                                   | commits that the agent discarded | A a
            add a; git rebase -q --onto HEAD~ HEAD agent/run                   | commits that a rebase dropped    | A a
            put a a                                                            | the uncommitted edits            | A a
            git worktree add -q ../other; put ../other/a a                     | the uncommitted edits in         | A a
            git checkout -qb one; add a; back; git checkout -qb two; add b; back | the branch one, the branch two | A a
            """)
    void aRunThatDidSomethingAndDeliveredNothingDoesNotSucceed(String script, String named, String kept)
            throws IOException {
        Event.Delivery event = supervise(script);

        assertThat(event.succeeded()).isFalse();
        assertThat(event.reason()).contains(named);
        assertThat(branches()).isEqualTo("main");
        newRun().redeliver(run, event.kept());
        assertThat(onOrigin(changes("agent/run"))).isEqualTo(kept);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "git checkout -qb idle",
                "git checkout -q origin/ahead",
                "touch README.md",
                "put a a; rm a",
                "git clone -q . ../to-read",
                "add a; git revert --no-edit HEAD"
            })
    void noNewCommitsMeansThatNothingWasDone(String script) throws IOException {
        inFreshClone("git checkout -qb ahead; put theirs x; commit; git push -q origin ahead");
        run.commitChanges = true;

        assertThat(supervise(script)).isEqualTo(Event.Delivery.noNewCommits().withRounds(1, List.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git fetch -q --tags",
                "git fetch -q origin later:theirs",
                "git fetch -q origin later; git checkout -q FETCH_HEAD"
            })
    void whatTheAgentFetchedIsNotItsWork(String script) throws IOException {
        Path seed = Files.createDirectory(folder.resolve("later"));
        String someonePushes =
                "(cd %s; git clone -q %s .; git checkout -qb later; add theirs; git tag v2; git push -q --tags origin later); "
                        .formatted(seed, origin);
        String mayFetch = "git config http.extraHeader 'Authorization: %s'; "
                .formatted(new Credential("x-access-token", GitHubStandIn.TOKEN).basic());

        assertThat(supervise(someonePushes + mayFetch + script))
                .isEqualTo(Event.Delivery.noNewCommits().withRounds(1, List.of()));
    }

    @Test
    void otherLinesOfWorkAreKeptUpToALimitAndTheRestAreCounted() throws IOException {
        KeptWork kept = supervise("for i in $(seq 10 31); do git checkout -qb try$i agent/run; add $i; done; back")
                .kept();

        assertThat(kept.others()).hasSize(21).last().isEqualTo(new KeptWork.Other("2 more lines of work", null));
        assertThat(inKeptWork(changes(kept.others().get(19).commit()))).isEqualTo("A 29");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo two >> lib/README.md                      | changes in the submodule lib
            (cd lib; echo two >> README.md; commit)        | changes in the submodule lib
            (cd lib; git checkout -qb fix; echo two >> README.md; commit; git checkout -q -) | the submodule lib: the branch fix
            (cd lib; echo two >> README.md; git stash -q)  | the submodule lib: the stash
            git clone -q . ../copy; (cd ../copy; echo two >> README.md; commit) | copy
            put lib/new.txt two                            | changes in the submodule lib
            git init -q tool; put tool/new.txt two         | changes in the nested repository tool
            echo two >> ../docs/README.md                  | docs
            """)
    void workInAnotherRepositoryIsNamedAndKeptAsAPatch(String script, String name) throws IOException {
        addSubmodule();
        run.submodules = true;
        Event.Delivery event = supervise(script + "; add a");

        assertThat(onOrigin(changes("agent/run"))).isEqualTo("A a");
        assertThat(event.reason()).contains(name);
        assertThat(github.pulls().all().getFirst().body()).contains(name);
        assertThat(inKeptWork("git show " + event.kept().others().getFirst().commit() + ":changes.patch"))
                .contains("+two");
    }

    @Test
    void aCommitInASubmoduleIsKeptAlsoIfTheOuterCommitPointsAtIt() throws IOException {
        addSubmodule();
        run.submodules = true;
        Event.Delivery event = supervise("(cd lib; echo two >> README.md; commit); put a a; commit");

        assertFailedAndUntouched(event, "gitlink");
        assertThat(inKeptWork("git show " + event.kept().others().getFirst().commit() + ":changes.patch"))
                .contains("+two");
    }

    @Test
    void aPatchForASubmoduleIsNeverDelivered() throws IOException {
        addSubmodule();
        run.submodules = true;
        KeptWork kept = supervise("echo two >> lib/README.md").kept();

        assertFailedAndUntouched(newRun().redeliver(run, kept), "changes.patch is for the repository in lib");
    }

    @Test
    void filesInASubmoduleThatIsNotCheckedOutAreNamed() throws IOException {
        addSubmodule();

        assertThat(supervise("put lib/new.txt two; add a").reason()).contains("the submodule lib");
    }

    private void addSubmodule() throws IOException {
        Path lib = github.createRepository("acme/lib");
        run.otherClones = List.of(new InitPlan.Clone(
                run.remote(github.cloneUrl("acme/lib")), "docs", null, null, false, null, List.of()));
        inFreshClone("git -c protocol.file.allow=always submodule add -q " + lib
                + " lib; git config -f .gitmodules submodule.lib.url " + github.cloneUrl("acme/lib")
                + "; commit; git push -q");
    }
}
