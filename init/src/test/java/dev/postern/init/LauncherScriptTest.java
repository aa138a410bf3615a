package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherScriptTest {
    @ParameterizedTest
    @ValueSource(strings = {"init", "gateway", "--help", "courier extra"})
    void anyArgumentButCourierIsAUsageError(String arguments) {
        Command launcher = Command.run(Path.of("src/main/sh"), Map.of(), "sh", "-c", "./ai-agent-init " + arguments);

        assertThat(launcher.output().strip()).isEqualTo("usage: ai-agent-init [courier]");
        assertThat(launcher.exitCode()).isEqualTo(2);
    }
}
