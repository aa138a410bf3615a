package dev.postern.agents;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Guidance;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.kit.Command;
import dev.postern.kit.Yaml;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a later round keeps of the earlier one, and what it must not. No CLI is started. */
class ResumeTest {
    private static final String CLAUDE_TURNS =
            "{ type: assistant, message: { id: a } }, { type: assistant, message: { id: a } }, { type: assistant, parent_tool_use_id: t, message: { id: sub } }, { type: assistant, message: { id: b } }";
    private static final String GEMINI_TURNS =
            "{ type: message, role: user }, { type: tool_use }, { type: tool_use }, { type: tool_result }, { type: tool_result }, { type: message, role: assistant }, { type: message, role: assistant }";

    @TempDir
    private Path root;

    private Path clone;
    private Path home;
    private CliRun run;

    private Invocation prepare(String id, @Nullable Integer maxTurns) throws Exception {
        PodPaths paths = new PodPaths(root);
        Files.createDirectories(paths.installation().resolve("cli/" + id));
        clone = Files.createDirectories(paths.workspace().resolve("app"));
        home = Files.createDirectory(root.resolve("home"));
        CliPlan plan = new CliPlan(
                id,
                "p/m",
                List.of("./agent"),
                new CliPlan.Tools(false, List.of("Edit", "Write"), List.of(), true),
                maxTurns,
                List.of(),
                null);
        run = AgentClis.byId(id).newRun(new RunContext(plan, OutputPlan.DEFAULT, paths, Invocation::start, _ -> {}));
        Invocation first = run.prepare(
                new AgentTask("task", "", Guidance.NONE, null, clone, List.of()),
                new AgentEnvironment(
                        Map.of("HOME", home.toString(), "PATH", "/none", "OPENAI_BASE_URL", "http://localhost"),
                        Map.of()));
        Command.sh(
                home,
                "for settings in .%s-*/; do [ ! -d $settings ] || mkdir -p $settings/{projects,sessions,.gemini/tmp}; done"
                        .formatted(id));
        return first;
    }

    private void observe(String events) {
        Yaml.parse("[" + events + "]").forEach(event -> run.observe(event.toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            claude   | { type: result, is_error: false, result: Done }
            codex    | { item: { type: agent_message, text: Done } }, { type: turn.completed }
            gemini   | { type: message, role: assistant, content: Done }, { type: result, status: success }
            opencode | { type: text, part: { text: Done } }, { type: step_finish, part: { reason: stop } }
            """)
    void aRoundHasItsOwnOutcome(String id, String events) throws Exception {
        prepare(id, null);
        observe(events);

        assertThat(run.resume(2, "mend it").input()).contains("mend it");
        assertThat(run.outcome(0)).isEqualTo(AgentOutcome.withoutResult(AgentClis.byId(id), 0));
        observe(events);
        assertThat(run.outcome(0)).isEqualTo(AgentOutcome.succeeded("Done"));
    }

    @ParameterizedTest
    @CsvSource({
        "claude, CLAUDE_CONFIG_DIR, projects",
        "codex, CODEX_HOME, sessions",
        "gemini, GEMINI_CLI_HOME, .gemini/tmp"
    })
    void onlyTheConversationIsCarriedOver(String id, String variable, String conversation) throws Exception {
        Path first = Path.of(requireNonNull(prepare(id, null).variables().get(variable)));
        Command.sh(first, "touch planted " + conversation + "/turns");

        Path second = Path.of(requireNonNull(run.resume(2, "").variables().get(variable)));

        assertThat(second.resolve(conversation + "/turns")).exists();
        assertThat(second.resolve("planted")).doesNotExist();
        Command.sh(home, "rm -r " + second);
        assertThatThrownBy(() -> run.resume(3, "")).hasMessageContaining("cannot be resumed");
    }

    @Test
    void claudeCodeGetsTheTurnsThatAreLeft() throws Exception {
        assertThat(prepare("claude", 4).command()).contains("--max-turns=4");
        observe(CLAUDE_TURNS);
        assertThat(run.resume(2, "").command()).contains("--max-turns=2");
        observe(CLAUDE_TURNS);
        assertThatThrownBy(() -> run.resume(3, "")).hasMessageContaining("maximum number of turns (4)");
    }

    @Test
    void geminiCliGetsTheTurnsThatAreLeft() throws Exception {
        prepare("gemini", 4);
        observe(GEMINI_TURNS);
        assertThat(Path.of(run.resume(2, "").variables().get("GEMINI_CLI_HOME") + "/.gemini/settings.json"))
                .content()
                .contains("\"maxSessionTurns\":2");
        observe(GEMINI_TURNS);
        assertThatThrownBy(() -> run.resume(3, "")).hasMessageContaining("maximum number of turns (4)");
    }

    @Test
    void opencodeLosesTheSettingsThatTheAgentWrote() throws Exception {
        prepare("opencode", null);
        List<Path> planted = List.of(
                home.resolve(".opencode/opencode.json"),
                home.resolve(".cache/opencode/models.json"),
                home.resolve(".local/share/opencode/auth.json"),
                clone.resolveSibling("opencode.json"));
        for (Path file : planted) {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.createFile(file);
        }

        run.resume(2, "");

        assertThat(planted).noneMatch(Files::exists);
        Files.createDirectory(clone.resolve(".opencode"));
        assertThatThrownBy(() -> run.resume(3, "")).hasMessageContaining("would run the plugins");
    }

    @Test
    void aCommandRunsAgainWithTheRoundAndTheFeedback() throws Exception {
        Invocation first = prepare("exec", null);

        Invocation second = run.resume(2, "é failed");

        assertThat(first.variables()).containsEntry("AGENT_ROUND", "1").doesNotContainKey("AGENT_FEEDBACK");
        assertThat(second.command()).isEqualTo(first.command());
        assertThat(second.variables()).containsEntry("AGENT_ROUND", "2");
        assertThat(Path.of(requireNonNull(second.variables().get("AGENT_FEEDBACK"))))
                .hasContent("é failed");
    }
}
