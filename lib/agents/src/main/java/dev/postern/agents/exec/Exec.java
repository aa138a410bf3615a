package dev.postern.agents.exec;

import dev.postern.agents.spi.ActivityReader;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.agents.spi.ToolLists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the recipe's own command. Postern knows nothing about that command, so it can enforce no setting on it. */
public final class Exec implements AgentCli {
    @Override
    public String id() {
        return "exec";
    }

    @Override
    public String title() {
        return "the model exec";
    }

    @Override
    public Optional<ModelChoice> select(String modelId) {
        return modelId.equalsIgnoreCase(id()) ? Optional.of(new ModelChoice(this, id(), null)) : Optional.empty();
    }

    @Override
    public boolean isNamedByStartOf(String glob) {
        return false;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of();
    }

    @Override
    public List<String> optionalTools() {
        return List.of();
    }

    @Override
    public List<SettingProblem> check(RecipeSettings settings) {
        ToolLists tools = settings.tools();
        Stream<SettingProblem> missingCommand = settings.command().isEmpty()
                ? Stream.of(new SettingProblem(
                        SettingProblem.Kind.MISSING_COMMAND,
                        "tool_config.command",
                        "the model exec needs tool_config.command: set it to the command to run"))
                : Stream.empty();
        return Stream.of(
                        missingCommand,
                        rejectIf(!tools.allowedTools().isEmpty(), "allowed_tools", "cannot enforce allowed_tools"),
                        rejectIf(
                                !tools.disallowedTools().isEmpty(),
                                "disallowed_tools",
                                "cannot enforce disallowed_tools"),
                        rejectIf(!tools.shell(), "shell", "cannot enforce shell: false"),
                        rejectIf(
                                !settings.languages().isEmpty(),
                                "delivery.pullRequest.languages",
                                "calls no model, so it cannot use languages"),
                        rejectIf(settings.maxTurns() != null, "max_turns", "cannot enforce max_turns"),
                        rejectIf(settings.hasBudget(), "budget", "has no gateway, so it cannot enforce budget"),
                        rejectIf(!tools.mcpServers().isEmpty(), "resources.mcp_servers", "cannot use mcp_servers"))
                .flatMap(problems -> problems)
                .toList();
    }

    private Stream<SettingProblem> rejectIf(boolean isSet, String field, String why) {
        return isSet
                ? Stream.of(SettingProblem.unenforceable(
                        field, title() + " " + why + "; remove the setting, or choose another model"))
                : Stream.empty();
    }

    @Override
    public Optional<String> installationFolder() {
        return Optional.empty();
    }

    @Override
    public CliRun newRun(RunContext context) {
        return new ExecRun(context);
    }

    @Override
    public ActivityReader newActivityReader() {
        return _ -> List.of();
    }
}
