package dev.postern.supervisor.workspace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.StagedGit;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For random repositories, edits and unfinished operations, the supervisor's commit equals that of {@code git add -A;
 * git commit}.
 */
class SameAsGitTest {
    /** The names are written as arguments of printf. */
    private static final List<String> NAMES = List.of(
            "a.txt",
            "b.txt",
            "dir/c.txt",
            "dir/sub/d.c",
            "Men\\374.txt",
            "d\\377ir/e.txt",
            "\\303\\251.txt",
            "e\\314\\201.txt",
            "with space ",
            "new\\nline",
            "tab\\t.c",
            "-dash",
            "*.txt",
            ":(top)x",
            "q\\042uote",
            "back\\\\slash",
            "100%%41",
            "A.TXT",
            "dir.txt",
            "dir0",
            "x.log",
            "wide.u16");

    private static final List<String> ATTRIBUTES = List.of(
            "* text=auto",
            "*.txt text",
            "*.txt text eol=crlf",
            "*.c eol=lf",
            "*.c crlf=input",
            "*.txt -text",
            "*.c ident",
            "*.txt ident",
            "*.txt binary",
            "[attr]mine text ident\n*.c mine",
            "*.u16 working-tree-encoding=UTF-16LE-BOM",
            "*.u16 working-tree-encoding=UTF-16 eol=crlf",
            "*.c working-tree-encoding=ISO-8859-1",
            "*.c working-tree-encoding=SHIFT-JIS",
            "* filter=undefined",
            "* export-ignore -delta",
            "*.txt merge=union",
            "dir/** text=auto eol=crlf");

    private static final List<String> CONTENTS = List.of(
            "one\\n",
            "one\\r\\ntwo\\r\\n",
            "mixed\\r\\nends\\n",
            "$Id$\\n",
            "$Id: 12ab $\\r\\n",
            "nul\\0\\r\\n",
            "",
            "\\261\\n");

    private static final List<String> EDITS = List.of(
            "write",
            "write",
            "write",
            "write; git add -- \"$F\"",
            "write; git add -- \"$F\"; write",
            "write; git add -N -- \"$F\"",
            "rm -rf -- \"$F\"",
            "git rm -q --cached -- \"$F\"",
            "chmod +x -- \"$F\"",
            "touch -- \"$F\"",
            "rm -rf -- \"$F\"; ln -s nowhere \"./$F\"",
            "rm -rf -- \"$F\"; F=$F/inner; write",
            "rm -rf dir; echo file > dir",
            "rm -rf dir; ln -s . dir",
            "git mv -- \"$F\" moved",
            "git update-index --assume-unchanged -- \"$F\"; write",
            "git update-index --skip-worktree -- \"$F\"; rm -f -- \"$F\"",
            "echo '*.log' >> .gitignore; F=y.log; write",
            "echo '*.c' >> .git/info/exclude; write",
            "echo '* text' >> .git/info/attributes; write",
            "mkdir -p dir; echo '* -text' > dir/.gitattributes",
            "git update-index --split-index",
            "git update-index --index-version 4",
            "mkdir -p empty; mkfifo pipe",
            "git init -q nested; git -C nested commit -q --allow-empty -m Nested");

    private static final List<String> OPERATIONS = List.of(
            "true",
            "true",
            "true",
            "git merge -q --no-ff --no-commit side",
            "git merge -q --no-ff --no-commit side third",
            "git merge -q --squash side",
            "git merge clash; echo resolved > base",
            "git merge clash; rm base",
            "git cherry-pick clash; echo resolved > base",
            "git revert --no-commit HEAD",
            "git rebase clash; echo resolved > base",
            "git format-patch -1 --stdout clash | git am -3; echo resolved > base",
            "git bisect start");

    @TempDir
    private Path root;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 120));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theSupervisorCommitsTheSameTreeParentsAndAuthorAsGit(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        StagedGit.stage();
        PodPaths paths = new PodPaths(root);
        Path clone = Files.createDirectories(paths.workspace().resolve("app"));
        Files.createDirectories(paths.outbox());
        String setUp = repository(random);
        String start = Command.sh(clone, setUp).lines().toList().getLast();
        InitResult initResult = InitResult.of(
                new Checkout(URI.create("https://example.com/a/b"), new Branches("run", "main"), start, start));
        String edits = "set +e\n" + pick(random, OPERATIONS) + "\nexport GIT_LITERAL_PATHSPECS=1\n"
                + some(random, 8, () -> onFile(random, pick(random, EDITS))) + "echo " + seed + " > touched";

        WorkLine ours;
        try (DeliveredClone delivered = new DeliveredClone(
                clone,
                initResult,
                new Author("Test", "test@example.com"),
                Set.of(),
                paths,
                ProcessStarter.UNCONFINED)) {
            Command.sh(clone, edits);
            ours = delivered.finish(true, true, Duration.ofMinutes(1)).work().edits();
        }

        String describe = "git log -1 --format='%T %P %an' ";
        String expected = Command.sh(
                clone, "if git add -A 2>/dev/null; then git commit -qm Edits 2>/dev/null; " + describe + "HEAD; fi");
        assertThat(ours.problem() == null ? Command.sh(clone, describe + ours.tip()) : "")
                .as("%s\n%s\n%s", setUp, edits, ours)
                .isEqualTo(expected);
    }

    /** The attributes come after the files, so some files are not in the form that their attributes ask for. */
    private static String repository(Random random) {
        return "set +e; git init -q -b run; echo base > base\n" + some(random, 12, () -> onFile(random, "write"))
                + """
                git add -A; git commit -qm Files
                cat > .gitattributes <<'END'
                %sEND
                git add .gitattributes; git commit -qm Attributes
                for branch in side third clash; do
                  file=$branch; [ $branch != clash ] || file=base
                  export GIT_INDEX_FILE=.git/other; git read-tree HEAD
                  git update-index --add --cacheinfo 100644,$(echo $branch | git hash-object -w --stdin),$file
                  git update-ref refs/remotes/$branch $(GIT_AUTHOR_NAME=Other git commit-tree -p HEAD -m $branch $(git write-tree))
                  unset GIT_INDEX_FILE
                done
                echo ours > base; git commit -qm Ours base; git ls-files -z | xargs -0 touch -d 2020-01-01 --; git update-index -q --refresh
                git rev-parse HEAD""".formatted(some(random, 3, () -> pick(random, ATTRIBUTES)));
    }

    private static String onFile(Random random, String command) {
        String name = pick(random, NAMES);
        String encode = name.endsWith(".u16") && random.nextInt(5) > 0 ? "| iconv -f latin1 -t utf-16" : "";
        return "F=$(printf -- '%s'); write() { mkdir -p -- \"$(dirname -- \"$F\")\"; printf '%s' %s > \"$F\"; }; %s"
                .formatted(name, pick(random, CONTENTS), encode, command);
    }

    private static String some(Random random, int most, Supplier<String> line) {
        return Stream.generate(line).limit(1 + random.nextInt(most)).collect(joining("\n", "", "\n"));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
