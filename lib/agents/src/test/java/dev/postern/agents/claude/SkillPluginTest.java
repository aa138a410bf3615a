package dev.postern.agents.claude;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Guidance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkillPluginTest {
    @TempDir
    private Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @/etc/passwd @../key @~/key @"a b" | \\@/etc/passwd \\@../key \\@~/key \\@"a b"
            @link.md @none/../../key           | \\@link.md \\@none/../../key
            @Test。@/key                       | \\@Test。\\@/key
            @Override @scope/name "$@" a@b.c   | @Override @scope/name "$@" a@b.c
            ${CLAUDE_SKILL_DIR}/run.sh         | /skills/a/run.sh
            """)
    void aCopyAttachesNoFileAndNamesTheOriginalFolder(String body, String copied) throws IOException {
        Files.createFile(root.resolve("link.md"));
        Guidance.Skill skill = new Guidance.Skill("a", "---\nhooks: y", Path.of("/skills/a/SKILL.md"), body);

        SkillPlugin.install(
                new AgentTask("", "", new Guidance("", List.of(skill), List.of()), null, root, List.of()), root);

        assertThat(root.resolve("postern/skills/a/SKILL.md"))
                .content(UTF_8)
                .startsWith("---\nname: \"a\"\ndescription: \"--\\u002d\\nhooks: y\"\n---\n")
                .endsWith("\n\n" + copied);
    }
}
