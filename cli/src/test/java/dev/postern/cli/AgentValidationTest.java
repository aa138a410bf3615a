package dev.postern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code lint} and {@code render} validate an Agent's model and parameters as the operator does. */
class AgentValidationTest {
    @TempDir
    private Path folder;

    private static String output(int exitCode, String... arguments) {
        PluginResult result = PluginResult.of(arguments);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    private String example(String name, String right, String wrong) throws IOException {
        String text = Files.readString(Path.of("../examples", name)).replace(right, wrong);
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ticket: ENG-1     | tiket: ENG-1                 | parameters: the recipe's titleTemplate needs the parameter ticket, but the Agent has only tiket
            branch: fix/eng-1 | model: opencode/openrouter/x | model: the model opencode/openrouter/x would run without the gateway
            """)
    void lintAndRenderBothRejectTheAgent(String right, String wrong, String expected) throws IOException {
        String file = example("bug-fixer.yaml", right, wrong);

        assertThat(output(1, "lint", file)).contains("Agent/fix-: spec." + expected);
        assertThat(output(1, "render", file)).contains(expected);
    }

    @Test
    void aRecipeRendersWithoutParametersButNotWithTheWrongOnes() {
        String file = "../examples/bug-fixer.yaml";

        assertThat(output(0, "render", "bug-fixer", file)).contains("Job");
        assertThat(output(1, "render", "bug-fixer", file, "-p", "tiket=1")).contains("needs the parameter ticket");
    }

    @Test
    void lintKnowsWhichParametersAnIssueProvides() throws IOException {
        String file = example("issue-worker.yaml", "\"{issue_title}\"", "\"{issue_titel}\"");

        assertThat(output(1, "lint", file)).contains("AgentSpawner/issue-worker", "needs the parameter issue_titel");
    }
}
