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
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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

    @Override
    public List<SettingProblem> check(RecipeSettings settings) {
        return Stream.concat(checkBasicTools(settings.tools()), checkWebSearch(settings))
                .toList();
    }

    /** Codex does everything through its shell, so it cannot go without any of the basic tools. */
    private static Stream<SettingProblem> checkBasicTools(ToolLists tools) {
        // shell: false takes Bash away too, and is reported by itself.
        return tools.offered().containsAll(List.of("Read", "Edit", "Write"))
                        && (tools.offered().contains("Bash") || !tools.shell())
                ? Stream.empty()
                : Stream.of(
                        SettingProblem.unenforceable(
                                tools.field(),
                                "Codex cannot enforce allowed_tools or disallowed_tools that take away Read, Edit, Write or Bash: allow all four"));
    }

    /** With these models, Codex sends the provider none of its hosted tools, of which the search is one. */
    private static Stream<SettingProblem> checkWebSearch(RecipeSettings settings) {
        return settings.tools().allowedTools().contains("WebSearch")
                        && settings.model().matches("(?i)(.*/)?gpt-(5\\.[6-9]|[6-9]|daybreak).*")
                ? Stream.of(SettingProblem.unenforceable(
                        "allowed_tools",
                        "Codex cannot offer WebSearch with " + settings.model()
                                + ": remove it from allowed_tools, or choose gpt-5.5 or an earlier model"))
                : Stream.empty();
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
