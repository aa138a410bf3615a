package dev.postern.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.ModelChoice;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentClisTest {
    private static String describe(ModelChoice choice) {
        return choice.cli().id() + " " + choice.model() + " " + choice.api();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                      | claude sonnet ANTHROPIC
        my-proxy-model          | claude my-proxy-model ANTHROPIC
        GPT-5                   | codex GPT-5 OPENAI
        o3                      | codex o3 OPENAI
        openai/gpt-5            | codex openai/gpt-5 OPENAI
        my-codex                | codex my-codex OPENAI
        gpt-gemini              | gemini gpt-gemini GEMINI
        opencode                | opencode anthropic/claude-sonnet-5-5 ANTHROPIC
        gemini-2.5-pro-opencode | opencode google/gemini-2.5-pro GEMINI
        opencode/openai/o3      | opencode openai/o3 OPENAI
        opencode/openrouter/a/b | opencode openrouter/a/b null
        EXEC                    | exec exec null
        """)
    void aModelIdSelectsItsCliAndApi(String id, String expected) {
        assertThat(describe(AgentClis.select(id))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        claude-*          | claude claude-* ANTHROPIC
        o3*               | codex o3* OPENAI
        opencode/gpt-*    | opencode openai/gpt-* OPENAI
        opencode/google/* | opencode google/* GEMINI
        sonnet            | claude sonnet ANTHROPIC
        *                 |
        *-codex           |
        opencode/*        |
        opencode/g*/x     |
        """)
    void aGlobNamesAProviderOnlyBeforeItsFirstWildcard(String glob, String expected) {
        assertThat(AgentClis.selectForGlob(glob).map(AgentClisTest::describe)).isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void noTwoClisShareAnId() {
        assertThat(AgentClis.ALL).map(AgentCli::id).doesNotHaveDuplicates();
    }
}
