package dev.postern.agents.claude;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Guidance;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.ToolLists;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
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
    private RunContext.Starter starter = Invocation::start;

    @BeforeEach
    void mountTheRules() throws IOException {
        paths = new PodPaths(root);
        Files.createDirectories(paths.plans());
        Files.writeString(paths.rules(), FileToolsOnly.RULES);
    }

    private Invocation invoke(Predicate<Path> isWritable, String... tools) throws Exception {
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
                        root.toString(),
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
        CliPlan plan = new CliPlan(
                "claude",
                "m",
                List.of(),
                new CliPlan.Tools(false, ToolLists.FILE_TOOLS, List.of(), false),
                null,
                List.of(),
                null);
        return new ClaudeCodeRun(
                        new ClaudeCode(),
                        new RunContext(plan, OutputPlan.DEFAULT, paths, starter, _ -> {}),
                        new FileToolsOnly(paths.rules(), isWritable))
                .prepare(new AgentTask("", "", Guidance.NONE, null, root, List.of()), environment);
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
                        "CLAUDE_CONFIG_DIR",
                        "DISABLE_AUTOUPDATER",
                        "API_FORCE_IDLE_TIMEOUT",
                        "CLAUDE_STREAM_IDLE_TIMEOUT_MS",
                        "API_TIMEOUT_MS",
                        "CLAUDE_CODE_RETRY_WATCHDOG");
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

    @Test
    void theCliIsAskedForItsToolsOnlyWithinTheAgentsLimits() {
        starter = _ -> {
            throw new IOException("not allowed");
        };

        assertThatThrownBy(() -> invoke(_ -> false, "Read")).hasMessage("not allowed");
        assertThat(root.resolve("environ")).doesNotExist();
    }
}
