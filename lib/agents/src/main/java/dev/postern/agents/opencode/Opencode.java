package dev.postern.agents.opencode;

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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** opencode, for any provider's models. It is selected by its name anywhere in the model id. */
public final class Opencode implements AgentCli {
    /** Neither opencode nor the API has an alias, so this is the newest Sonnet that the pinned version knows. */
    private static final String DEFAULT_MODEL = "claude-sonnet-5-5";

    @Override
    public String id() {
        return "opencode";
    }

    @Override
    public String title() {
        return "opencode";
    }

    /** opencode takes {@code provider/model}. Where the id names no provider, the model's family decides. */
    @Override
    public Optional<ModelChoice> select(String modelId) {
        if (!modelId.toLowerCase(Locale.ROOT).contains(id())) {
            return Optional.empty();
        }
        String rest = modelId.replaceFirst("(?i)[-/:@]opencode$|opencode[-/:]?", "");
        String model = rest.isEmpty() ? DEFAULT_MODEL : rest;
        OpencodeModel selected = model.matches("[^/]+/.+")
                ? OpencodeModel.parse(model)
                : OpencodeModel.of(ModelFamily.of(model).api(), model);
        return Optional.of(new ModelChoice(this, selected.id(), selected.api().orElse(null)));
    }

    @Override
    public boolean isNamedByStartOf(String glob) {
        String rest = glob.replaceFirst("(?i)^opencode/", "");
        return !rest.equals(glob)
                && (rest.matches("[^/*?]+/.*")
                        || Stream.of(ModelFamily.values()).anyMatch(family -> family.isNamedByStartOf(rest)));
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.MODEL_CALLS, Capability.MCP_OVER_SSE);
    }

    @Override
    public List<String> optionalTools() {
        return List.of("WebFetch", "Agent");
    }

    /** opencode has one permission for both Edit and Write. */
    @Override
    public List<SettingProblem> check(RecipeSettings settings) {
        ToolLists tools = settings.tools();
        return tools.offered().contains("Edit") == tools.offered().contains("Write")
                ? List.of()
                : List.of(
                        SettingProblem.unenforceable(
                                tools.field(),
                                "opencode cannot enforce allowed_tools or disallowed_tools that leave only one of Edit and Write: allow both or neither"));
    }

    @Override
    public CliRun newRun(RunContext context) {
        return new OpencodeRun(this, context);
    }

    @Override
    public ActivityReader newActivityReader() {
        return new OpencodeActivityReader();
    }
}
