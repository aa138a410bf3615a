package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.text.Json;
import dev.postern.protocol.plan.ModelCli;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.process.AgentEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks of {@code shell: false}, on a script that plays the CLI. The real one is tried in {@code ClaudeCodeIT}. */
class FileToolsOnlyTest {
    @TempDir
    private Path root;

    private PodPaths paths;

    @BeforeEach
    void mountTheRules() throws IOException {
        paths = new PodPaths(root);
        Files.createDirectories(paths.plans());
        Files.writeString(paths.rules(), ModelCli.FILE_TOOL_RULES);
    }

    private AgentCli.Invocation invoke(Predicate<Path> isWritable, String... tools) throws Exception {
        Files.writeString(
                        root.resolve("claude"),
                        "#!/bin/sh\n/bin/cat /proc/$$/environ > environ\necho '"
                                + Json.write(Map.of("subtype", "init", "tools", tools)) + "'")
                .toFile()
                .setExecutable(true);
        AgentEnvironment environment = new AgentEnvironment(
                Map.of(
                        "PATH",
                        root.toString(),
                        "ANTHROPIC_API_KEY",
                        "made-up",
                        "HOME",
                        "/h",
                        "ANTHROPIC_ADMIN_KEY",
                        "a",
                        "CLAUDE_CODE_USE_VERTEX",
                        "1",
                        "NPM_TOKEN",
                        "t",
                        "AWS_SECRET_ACCESS_KEY",
                        "s",
                        "LD_PRELOAD",
                        ""),
                Map.of());
        return new ClaudeCode(
                        new ModelCli(
                                ModelCli.Kind.CLAUDE,
                                "m",
                                false,
                                ModelCli.FILE_TOOLS,
                                List.of(),
                                null,
                                false,
                                List.of(),
                                null),
                        new CliInstallation(paths),
                        new FileToolsOnly(paths.rules(), isWritable),
                        _ -> {})
                .prepare(new AgentCli.Task("", "", null, root), environment);
    }

    @Test
    void theProcessGetsOnlyWhatItNeedsToReachTheModel() throws Exception {
        invoke(_ -> false, "Read");

        assertThat(Stream.of(Files.readString(root.resolve("environ")).split("\0"))
                        .map(variable -> variable.split("=")[0]))
                .containsOnly(
                        "ANTHROPIC_API_KEY",
                        "CLAUDE_CODE_USE_VERTEX",
                        "HOME",
                        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                        "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP",
                        "DISABLE_AUTOUPDATER");
    }

    @Test
    void rulesThatAreWritableChangedOrMissingStopTheRun() throws IOException {
        assertThatThrownBy(() -> invoke(paths.rules()::equals)).hasMessageContaining("are writable");
        assertThatThrownBy(() -> invoke(paths.plans()::equals)).hasMessageContaining("are writable");

        Files.writeString(paths.rules(), "{}");
        assertThatThrownBy(() -> invoke(_ -> false)).hasMessageContaining("are missing");

        Files.delete(paths.rules());
        assertThatThrownBy(() -> invoke(_ -> false)).hasMessageContaining("are missing");
    }

    @Test
    void aCliWithMoreToolsStopsTheRun() {
        assertThatThrownBy(() -> invoke(_ -> false, "Read", "Bash", "mcp__x"))
                .hasMessageEndingWith("does not allow: Bash, mcp__x");
    }
}
