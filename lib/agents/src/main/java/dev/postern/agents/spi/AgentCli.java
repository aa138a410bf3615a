package dev.postern.agents.spi;

import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Everything that is particular to one agent CLI. An implementation has no state, and only its runs do any I/O. */
public interface AgentCli {
    /** Its name in plans, in events and in the image's {@code CLIS}. */
    String id();

    /** Its name in messages. */
    String title();

    /** Empty unless this model id selects this CLI. */
    Optional<ModelChoice> select(String modelId);

    /** Whether the text before a glob's first wildcard already names this CLI and a provider, as in {@code claude-*}. */
    boolean isNamedByStartOf(String glob);

    Set<Capability> capabilities();

    /** The tools that it has besides {@link ToolLists#DEFAULT_TOOLS}. A recipe must ask for them. */
    List<String> optionalTools();

    /** The problems that do not already follow from its capabilities. */
    default List<SettingProblem> check(RecipeSettings settings) {
        return List.of();
    }

    /** Returns the variable among these that makes the CLI bypass the gateway, if there is one. */
    default Optional<ProviderSwitch> providerSwitch(Map<String, String> variables) {
        return Optional.empty();
    }

    /** The keys of {@code agent-secrets} that serve as the model's key if the recipe maps none. */
    default List<String> defaultSecretKeys(ModelApi api) {
        return List.of(api.standardKeyVariable());
    }

    /** The variable in which the CLI gets its placeholder for the key that the gateway found in {@code keyVariable}. */
    default String placeholderVariable(ModelApi api, String keyVariable) {
        return api.standardKeyVariable();
    }

    /** Its folder in the agent image's installation, which init stages for a Station with an image of its own. */
    default Optional<String> installationFolder() {
        return Optional.of("cli/" + id());
    }

    /** JSON settings that are mounted at {@link PodPaths#rules()}, where nothing in the pod can change them. */
    default String readOnlySettings() {
        return "{}";
    }

    CliRun newRun(RunContext context);

    ActivityReader newActivityReader();
}
