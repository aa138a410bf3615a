package dev.postern.agents.codex;

import dev.postern.agents.spi.ActivityReader;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.ModelFamily;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.agents.spi.ToolLists;
import dev.postern.protocol.plan.ModelApi;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Codex, for OpenAI's models. */
public final class Codex implements AgentCli {
    @Override
    public String id() {
        return "codex";
    }

    @Override
    public String title() {
        return "Codex";
    }

    @Override
    public Optional<ModelChoice> select(String modelId) {
        return ModelFamily.OPENAI.select(this, modelId);
    }

    @Override
    public boolean isNamedByStartOf(String glob) {
        return ModelFamily.OPENAI.isNamedByStartOf(glob);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.MODEL_CALLS);
    }

    @Override
    public List<String> optionalTools() {
        return List.of("WebSearch");
    }

    /** Codex does everything through its shell, so it cannot go without any of the basic tools. */
    @Override
    public List<SettingProblem> check(RecipeSettings settings) {
        ToolLists tools = settings.tools();
        // shell: false takes Bash away too, and is reported by itself.
        return tools.offered().containsAll(List.of("Read", "Edit", "Write"))
                        && (tools.offered().contains("Bash") || !tools.shell())
                ? List.of()
                : List.of(
                        SettingProblem.unenforceable(
                                tools.field(),
                                "Codex cannot enforce allowed_tools or disallowed_tools that take away Read, Edit, Write or Bash: allow all four"));
    }

    @Override
    public List<String> defaultSecretKeys(ModelApi api) {
        return List.of(api.standardKeyVariable(), "CODEX_API_KEY");
    }

    @Override
    public CliRun newRun(RunContext context) {
        return new CodexRun(this, context);
    }

    @Override
    public ActivityReader newActivityReader() {
        return new CodexActivityReader();
    }
}
