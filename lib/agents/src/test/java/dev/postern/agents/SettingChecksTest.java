package dev.postern.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.agents.spi.ToolLists;
import dev.postern.protocol.plan.McpServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingChecksTest {
    private static List<String> refusedFields(
            String model, List<String> allowed, List<String> disallowed, boolean shell) {
        ModelChoice choice = AgentClis.select(model);
        ToolLists tools = new ToolLists(
                choice.cli(),
                allowed,
                disallowed,
                false,
                shell,
                new LinkedHashMap<>(Map.of("docs", McpServer.Transport.SSE)));
        return SettingChecks.check(choice, new RecipeSettings(choice.model(), List.of(), tools, 3, false, List.of()))
                .stream()
                .map(SettingProblem::field)
                .toList();
    }

    @Test
    void everyProblemIsReportedWithItsField() {
        assertThat(refusedFields("gpt-5", List.of("Read", "Bash(ls)", "mcp__docs"), List.of("bash"), false))
                .containsExactly(
                        "allowed_tools[1]",
                        "disallowed_tools[0]",
                        "shell",
                        "resources.mcp_servers",
                        "disallowed_tools");
    }

    @Test
    void execEnforcesNothing() {
        assertThat(refusedFields("exec", List.of("Read"), List.of("Bash"), false))
                .containsExactly(
                        "tool_config.command",
                        "allowed_tools",
                        "disallowed_tools",
                        "shell",
                        "max_turns",
                        "resources.mcp_servers");
    }

    @Test
    void aToolThatTheCliLacksCanBeDeniedButNotAllowed() {
        assertThat(refusedFields("gemini-2.5-pro", List.of(), List.of("Agent"), true))
                .isEmpty();
        assertThat(refusedFields("gemini-2.5-pro", List.of("Agent"), List.of(), true))
                .containsExactly("allowed_tools[0]");
    }

    @Test
    void onlyClaudeCodeHasTheSkillToolAndItNeedsNoShell() {
        assertThat(refusedFields("gemini-2.5-pro", List.of(), List.of("Skill"), true))
                .isEmpty();
        assertThat(refusedFields("gemini-2.5-pro", List.of("Skill"), List.of(), true))
                .containsExactly("allowed_tools[0]");
        assertThat(refusedFields("sonnet", List.of("Read", "Skill(review)"), List.of(), false))
                .doesNotContain("allowed_tools");
    }

    @Test
    void theTransportOfAServerThatIsNotOfferedDoesNotMatter() {
        assertThat(refusedFields("gpt-5", List.of(), List.of("mcp__docs"), true))
                .isEmpty();
    }
}
