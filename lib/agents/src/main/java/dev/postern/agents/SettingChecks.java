package dev.postern.agents;

import static java.util.stream.Collectors.joining;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.agents.spi.ToolLists;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.plan.McpServer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the settings of a recipe that a CLI would not enforce. */
public final class SettingChecks {
    private static final Pattern TOOL_RULE = Pattern.compile("[A-Z][A-Za-z]*(\\(\\P{Cc}+\\))?|mcp__[\\w*-]+");

    private final AgentCli cli;
    private final ToolLists tools;
    private final Set<String> available;

    /** The list is truncated, because it names every MCP server, and the message for each rejected rule repeats it. */
    private final String availableForMessage;

    private final List<SettingProblem> problems = new ArrayList<>();

    private SettingChecks(AgentCli cli, ToolLists tools) {
        this.cli = cli;
        this.tools = tools;
        this.available = new LinkedHashSet<>(tools.available());
        this.availableForMessage = Text.truncate(String.join(", ", available), 300);
    }

    /** Returns every problem: those that follow from the CLI's capabilities, then those that the CLI finds itself. */
    public static List<SettingProblem> check(ModelChoice choice, RecipeSettings settings) {
        SettingChecks checks = new SettingChecks(choice.cli(), settings.tools());
        if (choice.has(Capability.MODEL_CALLS)) {
            checks.checkNoCommand(settings.command(), choice.model());
            checks.tools.rules().forEach(checks::checkRule);
            checks.checkShell();
            checks.checkMcpTransports();
        }
        checks.problems.addAll(choice.cli().check(settings));
        return List.copyOf(checks.problems);
    }

    private void checkNoCommand(List<String> command, String model) {
        if (!command.isEmpty()) {
            reject(
                    "tool_config.command",
                    "tool_config.command is for the model exec, not for " + model + ": remove it, or set model: exec");
        }
    }

    private void checkRule(ToolLists.Rule rule) {
        if (!TOOL_RULE.matcher(rule.text()).matches()) {
            reject(
                    rule.field(),
                    Json.write(rule.text())
                            + " is not a tool rule: write one tool in each entry, such as Read or Bash(git *)");
        } else if (!cli.capabilities().contains(Capability.TOOL_RULES)
                && !available.contains(rule.text())
                && !deniesMissingTool(rule.text())) {
            reject(
                    rule.field(),
                    cli.title() + " cannot enforce " + rule.text()
                            + ": it accepts only these tool names, without patterns: "
                            + availableForMessage);
        }
    }

    /** It does no harm to deny a tool that the CLI does not have. */
    private boolean deniesMissingTool(String rule) {
        return !tools.allowedTools().contains(rule)
                && (rule.equals(ToolLists.SKILL_TOOL)
                        || AgentClis.ALL.stream()
                                .anyMatch(other -> other.optionalTools().contains(rule)));
    }

    private void checkShell() {
        if (tools.shell()) {
            return;
        }
        if (!cli.capabilities().contains(Capability.FILE_TOOLS_ONLY)) {
            String others = AgentClis.ALL.stream()
                    .filter(other -> other.capabilities().contains(Capability.FILE_TOOLS_ONLY))
                    .map(AgentCli::title)
                    .collect(joining(" or "));
            reject(
                    "shell",
                    cli.title() + " cannot enforce shell: false; remove it, or choose a model that runs on " + others);
            return;
        }
        if (tools.bypassPermissions()) {
            reject("shell", "shell: false cannot be enforced with permission_mode bypass: remove one of the two");
        }
        if (!tools.mcpServers().isEmpty()) {
            reject(
                    "shell",
                    "shell: false allows only file tools, but the recipe has mcp_servers: remove one of the two");
        }
        tools.allowedTools().stream()
                .filter(rule -> !ToolLists.FILE_TOOLS.contains(ToolLists.toolOf(rule)))
                .filter(rule -> !ToolLists.toolOf(rule).equals(ToolLists.SKILL_TOOL))
                .forEach(rule -> reject(
                        "allowed_tools",
                        "shell: false allows only file tools, but allowed_tools has " + rule + ": remove that entry"));
    }

    private void checkMcpTransports() {
        boolean needsSse = tools.mcpServers().entrySet().stream()
                .anyMatch(
                        server -> server.getValue() == McpServer.Transport.SSE && tools.offersServer(server.getKey()));
        if (needsSse && !cli.capabilities().contains(Capability.MCP_OVER_SSE)) {
            reject("resources.mcp_servers", cli.title() + " cannot use an MCP server over sse: use the transport http");
        }
    }

    private void reject(String field, String message) {
        problems.add(SettingProblem.unenforceable(field, message));
    }
}
