package dev.postern.agents.claude;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.postern.agents.spi.ToolLists;
import dev.postern.protocol.plan.CliPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The recipe's tool lists as Claude Code's flags. */
record ClaudeCodeTools(CliPlan.Tools plan, boolean hasSkills) {
    /** The CLI offers a schema to the model as this tool. */
    private static final String RESULT_TOOL = "StructuredOutput";

    List<String> flags() {
        List<String> flags = new ArrayList<>(List.of("--permission-prompts=none"));
        plan.disallowed().forEach(rule -> flags.add("--disallowedTools=" + rule));
        if (plan.bypassPermissions()) {
            flags.add("--permission-mode=bypassPermissions");
            return flags;
        }
        plan.allowed().forEach(rule -> flags.add("--allowedTools=" + rule));
        flags.add("--permission-mode=dontAsk");
        // A rule only skips the permission prompt, and some tools never prompt, so every other tool is removed.
        flags.add("--tools=" + builtInTools().collect(joining(",")));
        return flags;
    }

    static String denyEditsIn(Path folder) {
        return "--disallowedTools=Edit(/" + folder + "/**)";
    }

    boolean offersSkillTool() {
        return builtInTools().anyMatch(ToolLists.SKILL_TOOL::equals)
                && !plan.disallowed().contains(ToolLists.SKILL_TOOL);
    }

    /** Returns the tools that the CLI may report, apart from those of MCP servers. */
    Set<String> expected() {
        return Stream.concat(builtInTools(), Stream.of(RESULT_TOOL)).collect(toSet());
    }

    private Stream<String> builtInTools() {
        return plan.allowed().stream()
                .filter(rule -> !rule.startsWith(ToolLists.MCP_PREFIX))
                .flatMap(ClaudeCodeTools::toolsOf)
                .filter(tool -> hasSkills || !tool.equals(ToolLists.SKILL_TOOL))
                .distinct();
    }

    /** A path rule for Edit is also the only way to allow Write on that path. */
    private static Stream<String> toolsOf(String rule) {
        return rule.startsWith("Edit(") ? Stream.of("Edit", "Write") : Stream.of(ToolLists.toolOf(rule));
    }
}
