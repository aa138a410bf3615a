package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.kit.Yaml;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.PodPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the CLI's endings are judged. What its flags do is tested on the real CLI, in {@code ClaudeCodeIT}. */
class ClaudeCodeTest {
    private final List<Ending> givenUp = new ArrayList<>();
    private final ClaudeCode cli = new ClaudeCode(
            new AgentPlan.Claude("m", false, List.of(), List.of(), null, true, null),
            PodPaths.POD,
            Files::isWritable,
            givenUp::add);

    @Test
    void successNeedsAResultThatIsNoError() {
        assertThat(cli.judge(0)).isEqualTo(Ending.failed(1, "Claude Code exited with code 0 and no result"));

        cli.observe(Json.tree(
                "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":true,\"result\":\"API Error: 500\"}"));
        assertThat(cli.judge(0)).isEqualTo(Ending.failed(1, "Claude Code failed: API Error: 500"));

        cli.observe(Json.tree("{\"type\":\"result\",\"is_error\":false,\"result\":\"Done.\"}"));
        assertThat(cli.judge(0)).isEqualTo(Ending.succeeded("Done."));
        assertThat(cli.judge(137).exitCode()).isEqualTo(137);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { status: done, summary: { en: Yes., de: Ja. } } |
            { status: done, summary: { en: Yes. } }          | the agent's result has no summary in de
            { status: blocked, reason: no access }           | the agent is blocked: no access
            {}                                               | the agent ended without reporting a result
            """)
    void aRunThatIsAskedForAResultSucceedsOnlyWithOne(String report, String failure) {
        ClaudeCode asked = new ClaudeCode(
                new AgentPlan.Claude("m", false, List.of(), List.of(), null, true, List.of("en", "de")),
                PodPaths.POD,
                Files::isWritable,
                givenUp::add);

        asked.observe(Yaml.parse("{ type: result, is_error: false, structured_output: " + report + " }"));

        assertThat(asked.judge(0))
                .isEqualTo(failure == null ? Ending.succeeded("[en]\nYes.\n\n[de]\nJa.") : Ending.failed(1, failure));
    }

    @Test
    void withoutALoginItNamesTheKeysThatItLookedFor() {
        assertThatThrownBy(() -> cli.prepare(new AgentCli.Task("", "", Path.of(".")), new AgentEnvironment(Map.of())))
                .hasMessageEndingWith("has no key ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN");
    }

    @Test
    void onlyARejectedKeyEndsTheRetries() {
        cli.observe(Json.tree("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":529}"));
        assertThat(givenUp).isEmpty();

        cli.observe(Json.tree("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":401}"));
        assertThat(givenUp).hasSize(1);
    }
}
