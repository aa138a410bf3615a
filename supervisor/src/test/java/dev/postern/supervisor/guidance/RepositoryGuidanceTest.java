package dev.postern.supervisor.guidance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.Guidance;
import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RepositoryGuidanceTest {
    @TempDir
    private Path root;

    private Path clone;

    @BeforeEach
    void createAClone() throws IOException {
        clone = Files.createDirectory(root.resolve("clone")).toRealPath();
        Command.sh(clone, "git init -q");
    }

    private Guidance readAfter(String script) throws Exception {
        Command.sh(clone, script + "\ngit add -Af");
        return RepositoryGuidance.read(clone, List.of());
    }

    @Test
    void aRepositoryWithoutGuidanceHasNone() throws Exception {
        assertThat(readAfter("echo hello > README.md")).isEqualTo(Guidance.NONE);
    }

    @Test
    void eachFileComesWithItsScopeAndTheGeneralOnesComeFirst() throws Exception {
        assertThat(readAfter("""
                mkdir -p .claude/rules/java web/.claude/rules docs
                echo 'claude @docs/style.md' > CLAUDE.md; echo 'style @more.md' > docs/style.md; echo more > docs/more.md
                echo hidden > .claude/CLAUDE.md; echo agents > AGENTS.md; echo gemini > GEMINI.md
                printf -- '---\\npaths:\\n  - "**/*.java"\\n  - pom.xml\\n---\\njava\\n' > .claude/rules/a.md
                echo always > .claude/rules/java/b.md; echo text > .claude/rules/c.txt
                echo 'web @notes.md' > web/AGENTS.md; echo notes > web/notes.md; echo css > web/.claude/rules/css.md
                """).instructions().replace("\n\n", " ").strip().split(" # The repository's "))
                .containsExactly(
                        "# The repository's CLAUDE.md claude @docs/style.md",
                        "docs/style.md style @more.md",
                        "docs/more.md more",
                        ".claude/CLAUDE.md hidden",
                        "AGENTS.md agents",
                        "GEMINI.md gemini",
                        ".claude/rules/java/b.md always",
                        ".claude/rules/a.md (only for files that match **/*.java, pom.xml) java",
                        "web/AGENTS.md (only for files in web/) web @notes.md",
                        "web/notes.md (only for files in web/) notes",
                        "web/.claude/rules/css.md (only for files in web/) css");
    }

    @Test
    void aFileThatIsLinkedOrImportedAgainIsIncludedOnce() throws Exception {
        assertThat(readAfter("""
                mkdir sub; echo 'Use tabs @a.md' > AGENTS.md; ln -s AGENTS.md CLAUDE.md
                echo '@AGENTS.md @a.md' > a.md; echo @../AGENTS.md > sub/CLAUDE.md
                """).instructions()).containsOnlyOnce("Use tabs");
    }

    @Test
    void noLinkOrImportLeadsOutOfTheCloneOrIntoGit() throws Exception {
        Guidance guidance = readAfter("""
                mkdir -p ../out/skill .claude/skills sub .agents/skills/b
                echo secret | tee ../out/a.md ../out/skill/SKILL.md > .git/a.md
                ln -s ../out/a.md CLAUDE.md; ln -s ../.git/a.md sub/AGENTS.md; ln -s gone .claude/CLAUDE.md; ln -s ../out out
                ln -s ../../out .claude/rules; ln -s ../../../out/skill .claude/skills/a; ln -s ../../../.git/a.md .agents/skills/b/SKILL.md
                echo "kept @../out/a.md @$PWD/../out/a.md @out/a.md @.git/a.md @sub/../.git/a.md @~/.profile" > AGENTS.md
                """);

        assertThat(guidance.toMarkdown())
                .contains("kept")
                .containsOnlyOnce("# ")
                .doesNotContain("secret");
        assertThat(guidance.outsideLinks()).containsExactly(clone.resolve("CLAUDE.md"), clone.resolve("sub/AGENTS.md"));
    }

    @Test
    void importsEndAtADepthOfFive() throws Exception {
        assertThat(readAfter(
                                "echo @1.md > CLAUDE.md; for n in 1 2 3 4 5 6; do echo \"level$n @$((n + 1)).md\" > $n.md; done")
                        .instructions())
                .contains("level5")
                .doesNotContain("level6");
    }

    @Test
    void aByteOrderMarkAndCarriageReturnsChangeNothing() throws Exception {
        Guidance plain = readAfter("""
                mkdir -p .claude/rules .claude/skills/a; printf '@a.md\\n```\\n@b.md\\n```\\n' > CLAUDE.md; echo a > a.md; echo b > b.md
                printf -- '---\\nname: named\\ndescription: Use it.\\npaths: src/**\\n---\\none\\ntwo\\n' | tee .claude/rules/a.md > .claude/skills/a/SKILL.md
                """);

        assertThat(readAfter("find . -name '*.md' -exec sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' {} +"))
                .isEqualTo(plain);
        assertThat(plain.toMarkdown()).contains("that match src/**", "- named (", "repository's a.md");
    }

    @Test
    void whatDoesNotFitIsListedByItsPath() throws Exception {
        String instructions = readAfter("""
                for n in $(seq 100 399); do mkdir m$n; printf 'module%s %01000d' $n 0 > m$n/AGENTS.md; done
                printf 'start %0200000d end' 0 > CLAUDE.md
                """).instructions();

        assertThat(instructions)
                .contains(
                        "start 0",
                        "only the start of the file",
                        "module100 ",
                        "- " + clone + "/m200/AGENTS.md (only for files in m200/)",
                        "There are more.")
                .doesNotContain("0 end", "module200 ", "m399");
    }

    @Test
    void hostileFilesNeitherBlockNorFailTheRun() throws Exception {
        Guidance guidance = readAfter("""
                mkdir -p .claude/rules sub; mkfifo pipe; ln -s pipe GEMINI.md; ln -s loop loop; printf 'binary\\0' > logo.png
                for n in $(seq 50); do ln -s . .claude/rules/$n; done; echo rule > .claude/rules/a.md
                { echo 'kept @pipe @loop @logo.png @sub @/dev/zero'; printf '@%0100000d' 0; } > CLAUDE.md
                for n in $(seq 450); do printf " %0${n}d" 0; done | tr 0 '`' > AGENTS.md
                seq -f @%g 9000 > sub/CLAUDE.md
                """);

        assertThat(guidance.instructions())
                .contains("kept")
                .containsOnlyOnce("\nrule\n")
                .doesNotContain("binary");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3", "4"})
    void nestedFilesAreFoundInEachVersionOfTheIndex(String version) throws Exception {
        Command.sh(
                clone,
                """
                long=a/$(printf '%0200d' 0); mkdir -p $long b/é module; touch $long/x b/éa
                echo long > $long/CLAUDE.md; echo accent > b/é/AGENTS.md; git add -A
                echo submodule > module/AGENTS.md; git update-index --add --cacheinfo 160000,$(git write-tree),module
                """ + (version.equals("2") ? "" : "touch a/new; git add -N a/new; ")
                        + "git update-index --index-version " + version);

        assertThat(RepositoryGuidance.read(clone, List.of()).instructions())
                .contains("\nlong\n", "\naccent\n", "\nsubmodule\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -rf .git",
                "truncate -s 40 .git/index",
                "truncate -s 0 .git/index",
                "rm .git/index; mkfifo .git/index"
            })
    void theTopFolderNeedsNoIndex(String damage) throws Exception {
        Command.sh(clone, "echo kept > AGENTS.md; git add -A; " + damage);

        assertThat(RepositoryGuidance.read(clone, List.of()).instructions()).contains("kept");
    }

    @Test
    void skillsAreFoundInEveryCliFolderAndBrokenOnesAreSkipped() throws Exception {
        Guidance guidance = readAfter("""
                skill() { mkdir -p "$1"; printf -- "$2" > "$1/SKILL.md"; }
                skill .claude/skills/a '---\\nname: review\\ndescription: >-\\n  Use when: a\\n  change is done.\\nhooks:\\n  name: x\\n---\\nBody'
                skill .agents/skills/review 'Loses to the skill of the same name.'
                skill .gemini/skills/plain '# Title\\nMore'
                skill web/.claude/skills/deep '---\\nname: ../../x\\ndescription: "Half \\\\ud800a \\\\"quote\\\\""\\n---\\nDeep'
                skill .claude/skills/manual '---\\ndisable-model-invocation: true\\n---\\nBody'
                skill .claude/skills/empty '---\\nname: empty\\n---\\n'
                skill .claude/skills/huge '%0200000d'
                """);

        assertThat(guidance.skills())
                .containsExactly(
                        new Guidance.Skill(
                                "review",
                                "Use when: a change is done.",
                                clone.resolve(".claude/skills/a/SKILL.md"),
                                "Body"),
                        new Guidance.Skill(
                                "plain", "# Title", clone.resolve(".gemini/skills/plain/SKILL.md"), "# Title\nMore"),
                        new Guidance.Skill(
                                "deep", "Half a \"quote\"", clone.resolve("web/.claude/skills/deep/SKILL.md"), "Deep"));
    }
}
