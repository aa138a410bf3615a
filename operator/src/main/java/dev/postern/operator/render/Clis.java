package dev.postern.operator.render;

import dev.postern.crds.Recipe;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Picks the agent's CLI, and refuses the settings that it would not enforce. */
final class Clis {
    private static final String DEFAULT_MODEL = "claude-sonnet-4-6";
    private static final Pattern OTHER_CLI = Pattern.compile("opencode|gemini|codex|^(gpt|o1|o3|o4)");
    private static final Pattern TOOL_RULE = Pattern.compile("[A-Z][A-Za-z]*(\\(\\P{Cc}+\\))?|mcp__[\\w*-]+");
    private static final Pattern IGNORED_PATH_RULE = Pattern.compile("(Write|MultiEdit|NotebookEdit|Glob|Grep)\\(.*");

    private Clis() {}

    static AgentPlan.Cli choose(Run run) throws Refusal {
        String model = Run.given(run.spec().model())
                .or(() -> Run.given(run.recipe().model()))
                .orElse(DEFAULT_MODEL);
        String id = model.toLowerCase(Locale.ROOT);
        if (id.equals("exec")) {
            return exec(run.recipe());
        }
        if (OTHER_CLI.matcher(id).find()) {
            throw new Refusal(
                    "UnsupportedModel",
                    "the model " + model + " needs a CLI that is not supported: only Claude Code and exec are");
        }
        return claude(model, run.recipe(), IssueRun.number(run).isPresent());
    }

    private static AgentPlan.Exec exec(Recipe recipe) throws Refusal {
        List<String> command = command(recipe);
        if (command.isEmpty()) {
            throw new Refusal("MissingCommand", "the model exec needs tool_config.command");
        }
        refuseIf(!recipe.allowedTools().isEmpty(), "the model exec cannot enforce allowed_tools");
        refuseIf(!recipe.disallowedTools().isEmpty(), "the model exec cannot enforce disallowed_tools");
        refuseIf(!recipe.hasShell(), "the model exec cannot enforce shell: false");
        refuseIf(!languages(recipe).isEmpty(), "the model exec writes no summary, so it cannot keep to languages");
        refuseIf(recipe.maxTurns() != null, "the model exec cannot enforce max_turns");
        for (String argument : command) {
            Arguments.checked("an argument of tool_config.command", argument);
        }
        return new AgentPlan.Exec(command);
    }

    private static AgentPlan.Claude claude(String model, Recipe recipe, boolean forIssue) throws Refusal {
        refuseIf(!command(recipe).isEmpty(), "tool_config.command is for the model exec, not for " + model);
        for (List<String> rules : List.of(recipe.allowedTools(), recipe.disallowedTools())) {
            for (String rule : rules) {
                refuseIf(
                        !TOOL_RULE.matcher(rule).matches(),
                        Json.write(rule)
                                + " is not a tool rule: write one tool to an entry, such as Read or Bash(git *)");
                refuseIf(
                        IGNORED_PATH_RULE.matcher(rule).matches(),
                        "Claude Code cannot enforce " + rule + ": write path rules as Edit(…) or Read(…)");
            }
        }
        boolean bypass = recipe.permissionMode() == Recipe.PermissionMode.BYPASS;
        if (!recipe.hasShell()) {
            refuseIf(bypass, "shell: false cannot be enforced with permission_mode bypass");
            for (String rule : recipe.allowedTools()) {
                refuseIf(
                        !AgentPlan.Claude.FILE_TOOLS.contains(rule.split("\\(", 2)[0]),
                        "shell: false allows only file tools, and allowed_tools has " + rule);
            }
        }
        List<String> languages = languages(recipe);
        for (String language : languages) {
            refuseIf(
                    !language.matches("[\\p{L}\\p{M}\\d ()_-]{1,40}"),
                    Json.write(language) + " is not the name of a language");
        }
        return new AgentPlan.Claude(
                Arguments.checked("the model", model),
                bypass,
                recipe.allowedTools(),
                recipe.disallowedTools(),
                recipe.maxTurns(),
                recipe.hasShell(),
                forIssue || !languages.isEmpty() ? languages : null);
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

    private static void refuseIf(boolean condition, String explanation) throws Refusal {
        if (condition) {
            throw new Refusal("UnenforceableSetting", explanation);
        }
    }
}
