package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentInstructionsTest {
    @TempDir
    private Path root;

    private String instructionsAfter(String script) throws IOException {
        Path clone = Files.createDirectory(root.resolve("clone"));
        Command.sh(clone, script);
        return AgentInstructions.compose(clone, null, null, true);
    }

    @Test
    void aFileThatLinksToAnotherIsIncludedOnce() throws IOException {
        assertThat(instructionsAfter("echo Use tabs > AGENTS.md; ln -s AGENTS.md CLAUDE.md"))
                .containsOnlyOnce("Use tabs");
    }

    @Test
    void linksOutOfTheRepositoryOrIntoGitAreNotRead() throws IOException {
        assertThat(
                        instructionsAfter(
                                "mkdir .git .claude; echo secret | tee ../outside > .git/config; ln -s ../outside CLAUDE.md; ln -s .git/config AGENTS.md; ln -s gone .claude/CLAUDE.md"))
                .doesNotContain("secret", ".md");
    }
}
