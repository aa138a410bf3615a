package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.OutputPlan;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of the agent's work reaches the courier. */
class SupervisorCommitsTest extends SupervisorTestBase {
    /** Sets $bomb to a commit whose few trees name a trillion paths. */
    private static final String TREE_BOMB = """
            entry="100644 blob $(git rev-parse HEAD:a.txt)"
            for level in $(seq 12); do entry="040000 tree $(printf "$entry\\t%0400d\\n" $(seq 10) | git mktree)"; done
            bomb=$(git commit-tree -p HEAD -m Bomb ${entry##* })""";

    @Test
    void bundlesOnlyTheNewCommitsAndCountsTheUncommittedFiles() throws IOException {
        Result result = run(COMMIT + "; echo new > old.txt; touch b.txt c.log");

        assertThat(result.exitCode()).isZero();
        assertThat(result.agentResult().submission().uncommittedFiles()).isEqualTo(2);
        assertThat(filesIn(result.agentResult())).isEqualTo("A a.txt");
        assertThat(filesIn(
                        result.agentResult().work(), result.agentResult().work().edits()))
                .isEqualTo("A a.txt A b.txt M old.txt");
        assertThat(Files.size(paths.bundle(result.agentResult().work().commits().tip())))
                .isLessThan(1000);
        assertThat(result.log())
                .map(line -> line.replaceFirst("(,\"timeMillis\":)\\d{13}", "$1T"))
                .containsExactly(
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"started\",\"tool\":\"exec\",\"timeMillis\":T}",
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"succeeded\",\"exitCode\":0,\"timeMillis\":T}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COMMIT + "; git checkout -q HEAD~",
                COMMIT + "; git checkout -q origin/ahead",
                "git checkout -qb mine; " + COMMIT
            })
    void deliversWhatTheAgentCommittedWhereverHeadEnds(String script) throws IOException {
        Command.sh(clone, "git update-ref refs/remotes/origin/ahead $(git commit-tree -p HEAD -m Theirs HEAD^{tree})");
        commitChanges = true;

        assertThat(filesIn(run(script + "; touch b.txt").agentResult())).isEqualTo("A a.txt A b.txt");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {COMMIT, "git worktree add -q ../other; cd ../other; " + COMMIT, "echo one > a.txt; git stash -qu"
            })
    void aCommitIsSentToTheCourierWhileTheAgentRuns(String script) throws IOException {
        start(script + "; exec sleep 50");
        try (Socket channel = courier.accept()) {
            channel.getOutputStream().write('\n');
            String message = new BufferedReader(new InputStreamReader(channel.getInputStream(), UTF_8)).readLine();
            FoundWork work = Json.parse(message, CourierMessage.Checkpoint.class)
                    .orElseThrow()
                    .work();

            assertThat(filesIn(work, work.lines().getFirst())).isEqualTo("A a.txt");
            assertThat(supervisor.isAlive()).isTrue();
        }
    }

    @Test
    void theCommitsAreSentBeforeTheWorkingTreeIsRead() throws IOException {
        // Git waits for good on a FIFO in place of an ignore file.
        start(COMMIT + "; mkdir slow; mkfifo slow/.gitignore; touch slow/file; kill -TERM $PPID; sleep 50");
        try (Socket channel = courier.accept()) {
            channel.getOutputStream().write('\n');
            BufferedReader messages = new BufferedReader(new InputStreamReader(channel.getInputStream(), UTF_8));
            FoundWork work = Json.parse(messages.readLine(), CourierMessage.Checkpoint.class)
                    .orElseThrow()
                    .work();

            assertThat(filesIn(work, work.commits())).isEqualTo("A a.txt");
        } finally {
            List<ProcessHandle> children = supervisor.descendants().toList();
            supervisor.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void aWatchedFileDoesNotCountAsUncommittedWork() throws IOException {
        output = new OutputPlan(
                OutputPlan.Format.STREAM_JSON,
                List.of(),
                false,
                List.of(new OutputPlan.Watch("e", "app/report.md")),
                null);

        assertThat(run("echo fine > report.md").agentResult().work()).isEqualTo(FoundWork.NONE);
    }

    @Test
    void aFileWhoseNameIsNotUtf8IsNotReportedAsChanged() throws IOException {
        start = Command.sh(clone, "echo x > $'Men\\374.txt'; git add -A; git commit -qm Odd; git rev-parse HEAD");

        assertThat(run(COMMIT).agentResult().work().edits()).isNull();
    }

    @Test
    void aBranchThatTheAgentOnlyLookedAtIsNotItsWork() throws IOException {
        Command.sh(clone, "git update-ref refs/remotes/origin/ahead $(git commit-tree -p HEAD -m Theirs HEAD^{tree})");

        assertThat(run("git checkout -q origin/ahead").agentResult().work().commits())
                .isNull();
    }

    @Test
    void commitChangesTakesOnlyWhatTheAgentTouched() throws IOException {
        start = Command.sh(clone, """
                echo 'id.txt ident' > .gitattributes; echo '$Id$' > id.txt; git add -A; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub
                git commit -qm Odd; rm id.txt; git checkout -q .; sleep 0.05; git rev-parse HEAD""");
        commitChanges = true;

        AgentResult result = run("rm old.txt; mkdir old.txt; echo in > old.txt/in; chmod +x big; touch .git/index.lock")
                .agentResult();

        assertThat(filesIn(result)).isEqualTo("M big D old.txt A old.txt/in");
        assertThat(Command.sh(
                        clone,
                        "git log -1 --format='%an %ce' " + result.work().edits().tip()))
                .isEqualTo("Bot bot@example.com");
    }

    @Test
    void theCommitsAreBundledEvenIfUncommittedFilesAreTooLarge() throws IOException {
        AgentResult result = run(COMMIT + "; truncate -s 1G build.out").agentResult();

        assertThat(filesIn(result)).isEqualTo("A a.txt");
        assertThat(result.work().edits().problem()).contains("left out", "build.out");
    }

    @ParameterizedTest
    @CsvSource({"., HEAD, true", "../other, HEAD, true", "../other, HEAD, git tag v1", "../other, refs/heads/side, true"
    })
    void gitIsNeverGivenATreeThatNamesBillionsOfPaths(String folder, String ref, String then) throws IOException {
        AgentResult result =
                run("""
            [ -d %1$s ] || git init -q %1$s; cd %1$s; git config user.name A; git config user.email a@example.com; %3$s
            %4$s
            git update-ref %2$s $bomb; %5$s""".formatted(folder, ref, COMMIT, TREE_BOMB, then)).agentResult();

        assertThat(result.work().lines())
                .map(WorkLine::problem)
                .anySatisfy(problem -> assertThat(problem)
                        .contains("the size of the list of changed paths exceeds the limit of 128 MiB"));
    }

    @ParameterizedTest
    @CsvSource({
        "git stash store $(git commit-tree -p HEAD -p $(git commit-tree -p HEAD -m Index HEAD^{tree}) -p $bomb -m Stash HEAD^{tree}), stash",
        "git worktree add -q --no-checkout --detach ../linked $bomb, the uncommitted edits in"
    })
    void aTreeBombElsewhereCostsNeitherTheCommitsNorTheEdits(String script, String listed) throws IOException {
        FoundWork work = run(String.join("\n", COMMIT, TREE_BOMB, script, "echo edit > b.txt"))
                .agentResult()
                .work();

        assertThat(List.of(work.commits(), work.edits()))
                .allMatch(line -> line.tip() != null && line.problem() == null);
        assertThat(work.others())
                .filteredOn(line -> line.name().contains(listed))
                .singleElement()
                .satisfies(line -> assertThat(line.problem()).contains("exceeds the limit"));
    }

    @Test
    void aTreeBombOnOneBranchOfAnotherRepositoryDoesNotCostItsEdits() throws IOException {
        FoundWork work =
                run("git init -q ../other; cd ../other; git config user.name A; git config user.email a@example.com; "
                                + String.join("\n", COMMIT, TREE_BOMB, "git branch side $bomb; echo edit > b.txt"))
                        .agentResult()
                        .work();

        assertThat(work.others()).map(line -> line.tip() != null).containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource({"40,", "101, the size of the patch exceeds the limit of 100 MiB"})
    void aLargeCommitInAnotherRepositoryDoesNotCostTheEditsOfTheClone(int mebibytes, String problem)
            throws IOException {
        commitChanges = true;

        AgentResult result = run("""
                echo one > a.txt; git init -q ../other; cd ../other; yes $(printf %%0999d 0) | head -c %dM > data
                git add data; git -c user.name=A -c user.email=a@example.com commit -qm Data""".formatted(mebibytes)).agentResult();

        assertThat(filesIn(result)).isEqualTo("A a.txt");
        assertThat(result.work().others()).map(WorkLine::problem).containsExactly(problem);
    }

    @Test
    void withoutGitItCommitsTheEditsAndRunsNothingThatTheClonePlants() throws IOException {
        container.put("PATH", root.resolve("empty").toString());

        Result result = run("""
                export PATH=/usr/bin:/bin; rm old.txt; echo é > é.txt; touch skipped.log
                printf '#!/bin/sh\\ntouch %s/planted\\ncat' > .git/evil; chmod +x .git/evil; mkdir -p .git/info .git/hooks
                for hook in pre-commit commit-msg post-commit; do cp .git/evil .git/hooks/$hook; done
                git config filter.evil.clean "$PWD/.git/evil"; git config core.fsmonitor "$PWD/.git/evil"
                echo '* filter=evil' > .git/info/attributes""".formatted(root));

        assertThat(filesIn(result.agentResult())).isEqualTo("D old.txt A \\303\\251.txt");
        assertThat(root.resolve("planted")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv .git ../elsewhere; ln -s ../elsewhere .git", "rm -rf .git; git init -q"})
    void aRepointedGitFolderRedirectsNothing(String script) throws IOException {
        Result result = run(COMMIT + "; " + script);

        assertThat(result.agentResult().submission().obstacle()).contains(".git has been removed or replaced");
    }

    @Test
    void aLinkInTheOutboxIsReplacedAndNotFollowed() throws IOException {
        Result result = run(COMMIT + "; mkdir ../kept; touch ../kept/file; ln -sfn $PWD/../kept "
                + paths.bundle("$(git rev-parse HEAD)"));

        assertThat(filesIn(result.agentResult())).isEqualTo("A a.txt");
        assertThat(paths.workspace().resolve("kept/file")).exists();
    }
}
