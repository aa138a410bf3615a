package dev.postern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.Golden;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recipes in {@code examples/recipes} are what {@code init} writes for a small Node project. */
class ExampleRecipesGoldenTest {

    @ParameterizedTest
    @ValueSource(strings = {"task", "fix-issue", "upgrade-dependency", "mend-flaky-test", "migrate-fleet"})
    void isCurrent(String template, @TempDir Path clone) throws IOException {
        Command.sh(clone, """
                git init -q; git remote add origin git@github.com:acme/app.git
                echo '{"scripts": {"lint": "eslint .", "test": "node --test"}}' > package.json
                echo '{}' > package-lock.json; echo registry=https://packages.example.com/npm/ > .npmrc""");

        PluginResult result = PluginResult.of(
                "-n", "ai-agents", "init", "-C", clone.toString(), "--template", template, "--name", template, "-");

        assertThat(result.output())
                .isEqualTo(Golden.expected(Path.of("../examples/recipes", template + ".yaml"), result.output()));
    }
}
