package dev.postern.agents.spi;

import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A recipe's tool settings, applied to one CLI. Recipes use the same tool names for every CLI.
 *
 * @param mcpServers the transport of each server, by its name, in the recipe's order
 */
public record ToolLists(
        AgentCli cli,
        List<String> allowedTools,
        List<String> disallowedTools,
        boolean bypassPermissions,
        boolean shell,
        SequencedMap<String, McpServer.Transport> mcpServers) {

    public static final List<String> FILE_TOOLS = List.of("Read", "Glob", "Grep", "Edit", "Write");
    public static final List<String> DEFAULT_TOOLS =
            List.of("Read", "Glob", "Grep", "Edit", "Write", "NotebookEdit", "Bash");
    public static final String SKILL_TOOL = "Skill";
    public static final String MCP_PREFIX = "mcp__";

    private static final List<String> WEB_TOOLS = List.of("WebSearch", "WebFetch");

    /** An entry of either list, with the recipe's field that holds it. */
    public record Rule(String field, String text) {}

    /** For {@code Bash(git *)}, this is {@code Bash}. */
    public static String toolOf(String rule) {
        return rule.split("\\(", 2)[0];
    }

    public List<Rule> rules() {
        return Stream.concat(rules("allowed_tools", allowedTools), rules("disallowed_tools", disallowedTools))
                .toList();
    }

    private static Stream<Rule> rules(String field, List<String> list) {
        return IntStream.range(0, list.size()).mapToObj(index -> new Rule(field + "[" + index + "]", list.get(index)));
    }

    /** The field to name for a problem of the two lists together. */
    public String field() {
        return disallowedTools.isEmpty() ? "allowed_tools" : "disallowed_tools";
    }

    /** Every tool of the CLI, and every MCP server of the recipe. */
    public List<String> available() {
        return Stream.of(DEFAULT_TOOLS.stream(), skillTool(), cli.optionalTools().stream(), serverTools())
                .flatMap(tools -> tools)
                .toList();
    }

    /** What the permission mode and {@code allowed_tools} allow. */
    private List<String> allowed() {
        if (bypassPermissions) {
            return available();
        }
        return allowedTools.isEmpty()
                ? Stream.of((shell ? DEFAULT_TOOLS : FILE_TOOLS).stream(), skillTool(), serverTools())
                        .flatMap(tools -> tools)
                        .toList()
                : allowedTools;
    }

    /** What is allowed, less the tools that are denied outright. */
    public List<String> offered() {
        return allowed().stream()
                .filter(tool -> !disallowedTools.contains(tool))
                .toList();
    }

    /**
     * The answer is the same for every CLI, because otherwise an Agent could get a server's secrets by its choice of
     * model. A rule for a part of a server, which needs {@link Capability#TOOL_RULES}, offers every server.
     */
    public boolean offersServer(String name) {
        List<String> available = available();
        return offered().stream()
                .anyMatch(rule -> rule.equals(MCP_PREFIX + name) || (concernsMcp(rule) && !available.contains(rule)));
    }

    /** This includes a CLI's own tools that reach MCP servers, such as {@code ReadMcpResourceTool}. */
    private static boolean concernsMcp(String rule) {
        return rule.startsWith(MCP_PREFIX) || (rule.contains("Mcp") && rule.matches("\\w+"));
    }

    /** The provider is outside the pod, so in a closed network it gets only the web tools that the recipe names. */
    public ModelPlan.WebAccess webAccess(boolean isNetworkOpen) {
        // A tool that is limited to some domains does not count, because the provider could reach the others.
        List<String> tools = WEB_TOOLS.stream()
                .filter(tool -> offered().contains(tool)
                        && disallowedTools.stream().noneMatch(rule -> rule.startsWith(tool + "(")))
                .filter(tool -> isNetworkOpen || allowedTools.contains(tool))
                .toList();
        if (tools.isEmpty()) {
            return ModelPlan.WebAccess.NONE;
        }
        return isNetworkOpen || tools.contains("WebFetch") ? ModelPlan.WebAccess.ALL : ModelPlan.WebAccess.SEARCH;
    }

    /** Returns the lists without a search that only the permission mode allows, since the gateway would refuse it. */
    public ToolLists forClosedNetwork() {
        return bypassPermissions && webAccess(false) == ModelPlan.WebAccess.NONE
                ? new ToolLists(
                        cli,
                        allowedTools,
                        Stream.concat(disallowedTools.stream(), Stream.of("WebSearch"))
                                .distinct()
                                .toList(),
                        true,
                        shell,
                        mcpServers)
                : this;
    }

    public CliPlan.Tools toPlan() {
        List<String> allowed = cli.capabilities().contains(Capability.TOOL_RULES) ? allowed() : offered();
        return new CliPlan.Tools(bypassPermissions, allowed, disallowedTools, shell);
    }

    private Stream<String> skillTool() {
        return cli.capabilities().contains(Capability.SKILL_TOOL) ? Stream.of(SKILL_TOOL) : Stream.empty();
    }

    private Stream<String> serverTools() {
        return mcpServers.keySet().stream().map(name -> MCP_PREFIX + name);
    }
}
