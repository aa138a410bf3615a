package dev.postern.supervisor.guidance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.agents.spi.Guidance;
import dev.postern.common.RunFailure;
import dev.postern.kit.Command;
import dev.postern.protocol.plan.SkillSource;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipeSkillsTest {
    /** Lays out the keys in {@code ..2027} as the kubelet does. */
    private static final String MOUNT =
            "; ln -s ..2027 ..data; for key in $(ls ..2027); do ln -s ..data/$key $key; done";

    @TempDir
    private Path root;

    private List<Guidance.Skill> readAfter(String script, String path) throws Exception {
        Command.sh(root, "mkdir clone team; cd team; " + script);
        return RepositoryGuidance.read(
                        root.resolve("clone"),
                        List.of(new SkillSource(
                                "the source team", root.resolve("team").toString(), path)))
                .skills();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mkdir -p s/a s/b s/c; echo x > s/a/SKILL.md; echo x > s/b/SKILL.md; echo x > s/README.md | s   | a b
            mkdir -p s/a/b; echo x > s/a/SKILL.md; echo x > s/a/b/SKILL.md                           | s/a | a
            echo x > SKILL.md                                                                        | ''  | team
            """)
    void aFolderIsOneSkillOrHoldsSeveral(String script, String path, String names) throws Exception {
        assertThat(readAfter(script, path)).map(Guidance.Skill::name).containsExactly(names.split(" "));
    }

    @Test
    void aConfigMapWithASkillFileIsOneSkill() throws Exception {
        assertThat(readAfter("mkdir ..2027; echo x | tee ..2027/SKILL.md > ..2027/notes.md" + MOUNT, ""))
                .containsExactly(new Guidance.Skill("team", "x", root.resolve("team/..data/SKILL.md"), "x"));
    }

    @Test
    void eachMarkdownKeyOfAnotherConfigMapIsASkill() throws Exception {
        assertThat(readAfter("mkdir ..2027; echo x | tee ..2027/a.md ..2027/b.md > ..2027/run.sh" + MOUNT, ""))
                .map(Guidance.Skill::name)
                .containsExactly("a", "b");
    }

    @Test
    void theRecipesSkillReplacesTheRepositorysOfTheSameName() throws Exception {
        assertThat(readAfter(
                        "echo recipe > SKILL.md; mkdir -p ../clone/.claude/skills/team; echo repository > $_/SKILL.md",
                        ""))
                .map(Guidance.Skill::body)
                .containsExactly("recipe");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mkdir ..2027; ln -s ..2027 ..data                                   | ''     | is missing or holds no skill
            cd ..; rmdir team                                                   | ''     | is missing or holds no skill
            true                                                                | absent | is missing or holds no skill
            touch SKILL.md                                                      | ''     | holds no usable skill
            echo x > ../SKILL.md                                                | ..     | because .. leads out
            echo x > ../SKILL.md; ln -s .. s                                    | s      | because s leads out
            mkdir a; echo x > ../SKILL.md; ln -s ../../SKILL.md a/SKILL.md      | ''     | because a/SKILL.md leads out
            mkdir .git; echo x > .git/SKILL.md                                  | .git   | because .git leads out
            for n in $(seq 201); do mkdir $n; echo x > $n/SKILL.md; done        | ''     | past the limit of 200 skills
            """)
    void anUnusableSourceFailsTheRun(String script, String path, String cause) {
        assertThatThrownBy(() -> readAfter(script, path))
                .isInstanceOf(RunFailure.class)
                .hasMessageContainingAll("the source team", cause);
    }
}
