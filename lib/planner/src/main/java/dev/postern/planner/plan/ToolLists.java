package dev.postern.planner.plan;

import dev.postern.common.text.Json;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.McpServer;
import dev.postern.protocol.plan.ModelCli;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A recipe's tool lists, which use Claude Code's names for every CLI. What a CLI would not enforce is refused. */
record ToolLists(Recipe recipe, ModelCli.Kind cli) {
    private static final Pattern RULE = Pattern.compile("[A-Z][A-Za-z]*(\\(\\P{Cc}+\\))?|mcp__[\\w*-]+");
    private static final Pattern IGNORED_PATH_RULE = Pattern.compile("(Write|MultiEdit|NotebookEdit|Glob|Grep)\\(.*");
    private static final List<String> WEB_TOOLS = List.of("WebSearch", "WebFetch");
    private static final String MCP = "mcp__";

    void check() throws Refusal {
        for (String rule : Stream.concat(recipe.allowedTools().stream(), recipe.disallowedTools().stream())
                .toList()) {
            CliPlans.refuseIf(
                    !RULE.matcher(rule).matches(),
                    fieldOf(rule),
                    Json.write(rule) + " is not a tool rule: write one tool to an entry, such as Read or Bash(git *)");
            // To deny a tool that the CLI never has is no harm.
            boolean moot = rule.matches("WebSearch|WebFetch|Agent")
                    && !recipe.allowedTools().contains(rule);
            CliPlans.refuseIf(
                    cli != ModelCli.Kind.CLAUDE && !everything().contains(rule) && !moot,
                    fieldOf(rule),
                    cli.title() + " cannot enforce " + rule + ": it takes only these, whole: "
                            + String.join(", ", everything()));
            CliPlans.refuseIf(
                    IGNORED_PATH_RULE.matcher(rule).matches(),
                    fieldOf(rule),
                    "Claude Code cannot enforce " + rule + ": write path rules as Edit(…) or Read(…)");
        }
        if (!recipe.hasShell()) {
            checkFileToolsOnly();
        }
        CliPlans.refuseIf(
                cli == ModelCli.Kind.CODEX && !offered().containsAll(List.of("Read", "Edit", "Write", "Bash")),
                lists(),
                "Codex cannot enforce allowed_tools or disallowed_tools that take away Read, Edit, Write or Bash");
        CliPlans.refuseIf(
                cli == ModelCli.Kind.OPENCODE
                        && offered().contains("Edit") != offered().contains("Write"),
                lists(),
                "opencode cannot enforce allowed_tools or disallowed_tools that leave only one of Edit and Write");
    }

    private void checkFileToolsOnly() throws Refusal {
        CliPlans.refuseIf(
                cli != ModelCli.Kind.CLAUDE,
                "shell",
                cli.title() + " cannot enforce shell: false; only Claude Code can");
        CliPlans.refuseIf(bypass(), "shell", "shell: false cannot be enforced with permission_mode bypass");
        CliPlans.refuseIf(
                !recipe.resources().mcpServers().isEmpty(),
                "shell",
                "shell: false allows only file tools, and the recipe has mcp_servers");
        for (String rule : recipe.allowedTools()) {
            CliPlans.refuseIf(
                    !ModelCli.FILE_TOOLS.contains(rule.split("\\(", 2)[0]),
                    "allowed_tools",
                    "shell: false allows only file tools, and allowed_tools has " + rule);
        }
    }

    private String fieldOf(String rule) {
        int index = recipe.allowedTools().indexOf(rule);
        return index >= 0
                ? "allowed_tools[" + index + "]"
                : "disallowed_tools[" + recipe.disallowedTools().indexOf(rule) + "]";
    }

    private String lists() {
        return recipe.disallowedTools().isEmpty() ? "allowed_tools" : "disallowed_tools";
    }

    boolean bypass() {
        return recipe.permissionMode() == Recipe.PermissionMode.BYPASS;
    }

    /** What the mode and {@code allowed_tools} allow. */
    List<String> allowed() {
        if (bypass()) {
            return everything();
        }
        return !recipe.allowedTools().isEmpty()
                ? recipe.allowedTools()
                : Stream.concat((recipe.hasShell() ? ModelCli.DEFAULT_TOOLS : ModelCli.FILE_TOOLS).stream(), servers())
                        .toList();
    }

    /** The same without the tools that are denied whole. */
    List<String> offered() {
        return allowed().stream()
                .filter(tool -> !recipe.disallowedTools().contains(tool))
                .toList();
    }

    /**
     * The same for every CLI, or a choice of model would bring a server's secrets. With a rule for a part of a server,
     * which only Claude Code takes, it gets every server.
     */
    boolean offers(McpServer server) {
        List<String> whole = everything();
        return offered().stream()
                .anyMatch(rule -> rule.equals(MCP + server.name())
                        || (rule.matches("mcp__.*|\\w*Mcp\\w*") && !whole.contains(rule)));
    }

    /** A tool that is held to some domains is no leave for the provider to reach the others. */
    boolean allowsWeb() {
        return WEB_TOOLS.stream()
                .anyMatch(tool -> offered().contains(tool)
                        && recipe.disallowedTools().stream().noneMatch(rule -> rule.startsWith(tool + "(")));
    }

    private List<String> everything() {
        List<String> extras = switch (cli) {
            case CLAUDE -> List.of("WebSearch", "WebFetch", "Agent");
            case CODEX -> List.of("WebSearch");
            case GEMINI -> WEB_TOOLS;
            case OPENCODE -> List.of("WebFetch", "Agent");
        };
        return Stream.of(ModelCli.DEFAULT_TOOLS.stream(), extras.stream(), servers())
                .flatMap(tools -> tools)
                .toList();
    }

    private Stream<String> servers() {
        return recipe.resources().mcpServers().stream().map(server -> MCP + server.name());
    }
}
