package dev.postern.planner.plan;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.IssueRun;
import dev.postern.planner.resolve.ModelChoice;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.validate.ArgumentLimits;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.McpServer;
import dev.postern.protocol.plan.ModelCli;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of the agent's CLI. Those that it would not enforce are refused. */
final class CliPlans {
    private CliPlans() {}

    static AgentPlan.Exec exec(Recipe recipe) throws Refusal {
        List<String> command = command(recipe);
        if (command.isEmpty()) {
            throw new Refusal(
                    Reason.MISSING_COMMAND, "tool_config.command", "the model exec needs tool_config.command");
        }
        refuseIf(!recipe.allowedTools().isEmpty(), "allowed_tools", "the model exec cannot enforce allowed_tools");
        refuseIf(
                !recipe.disallowedTools().isEmpty(),
                "disallowed_tools",
                "the model exec cannot enforce disallowed_tools");
        refuseIf(!recipe.hasShell(), "shell", "the model exec cannot enforce shell: false");
        refuseIf(
                !languages(recipe).isEmpty(),
                "delivery.pullRequest.languages",
                "the model exec writes no summary, so it cannot keep to languages");
        refuseIf(recipe.maxTurns() != null, "max_turns", "the model exec cannot enforce max_turns");
        refuseIf(recipe.maxTokens() != null, "budget", "the model exec has no gateway, so it cannot enforce budget");
        refuseIf(
                !recipe.resources().mcpServers().isEmpty(),
                "resources.mcp_servers",
                "the model exec cannot use mcp_servers");
        for (String argument : command) {
            ArgumentLimits.checked("tool_config.command", "an argument of tool_config.command", argument);
        }
        return new AgentPlan.Exec(command);
    }

    static ModelCli model(RunRequest run, ModelChoice choice) throws Refusal {
        Recipe recipe = run.recipe();
        refuseIf(
                !command(recipe).isEmpty(),
                "tool_config.command",
                "tool_config.command is for the model exec, not for " + choice.model());
        ToolLists tools = new ToolLists(recipe, choice.kind());
        tools.check();
        List<McpServer> servers =
                McpServers.of(recipe).stream().filter(tools::offers).toList();
        refuseIf(
                choice.kind() == ModelCli.Kind.CODEX
                        && servers.stream().anyMatch(server -> server.transport() == McpServer.Transport.SSE),
                "resources.mcp_servers",
                "Codex cannot use an MCP server over sse: use http");
        return new ModelCli(
                choice.kind(),
                choice.model(),
                tools.bypass(),
                choice.kind() == ModelCli.Kind.CLAUDE ? tools.allowed() : tools.offered(),
                recipe.disallowedTools(),
                choice.countsItsTurns() ? recipe.maxTurns() : null,
                recipe.hasShell(),
                servers,
                reportIn(run));
    }

    private static @Nullable List<String> reportIn(RunRequest run) throws Refusal {
        List<String> languages = languages(run.recipe());
        for (String language : languages) {
            refuseIf(
                    !language.matches("[\\p{L}\\p{M}\\d ()_-]{1,40}"),
                    "delivery.pullRequest.languages",
                    Json.write(language) + " is not the name of a language");
        }
        if (languages.isEmpty() && IssueRun.issue(run).isEmpty()) {
            return null;
        }
        refuseIf(
                OutputPlans.plan(run.recipe().output()).schema() != null,
                "output.schema",
                "output.schema cannot be enforced for an issue or with languages: such a run's result is Postern's own report");
        return languages;
    }

    private static List<String> languages(Recipe recipe) {
        return recipe.delivery() == null
                ? List.of()
                : recipe.delivery().pullRequest().languages().stream()
                        .distinct()
                        .toList();
    }

    private static List<String> command(Recipe recipe) {
        return recipe.toolConfig() == null ? List.of() : recipe.toolConfig().command();
    }

    static void refuseIf(boolean condition, String field, String explanation) throws Refusal {
        if (condition) {
            throw new Refusal(Reason.UNENFORCEABLE_SETTING, field, explanation);
        }
    }
}
