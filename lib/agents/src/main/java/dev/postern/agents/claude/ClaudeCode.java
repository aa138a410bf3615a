package dev.postern.agents.claude;

import dev.postern.agents.spi.ActivityReader;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.ModelFamily;
import dev.postern.agents.spi.ProviderHosts;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.protocol.model.ModelApi;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Claude Code, which runs the default model and every model id that no other CLI accepts. */
public final class ClaudeCode implements AgentCli {
    /** The CLI takes this alias for the newest Sonnet that it knows. */
    private static final String DEFAULT_MODEL = "sonnet";

    /** Claude Code accepts a path rule for these tools, and then ignores it. */
    private static final Pattern IGNORED_PATH_RULE = Pattern.compile("(Write|MultiEdit|NotebookEdit|Glob|Grep)\\(.*");

    @Override
    public String id() {
        return "claude";
    }

    @Override
    public String title() {
        return "Claude Code";
    }

    @Override
    public Optional<ModelChoice> select(String modelId) {
        return ModelFamily.ANTHROPIC.select(this, modelId.isEmpty() ? DEFAULT_MODEL : modelId);
    }

    @Override
    public boolean isNamedByStartOf(String glob) {
        return ModelFamily.ANTHROPIC.isNamedByStartOf(glob);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.MODEL_CALLS,
                Capability.TOOL_RULES,
                Capability.FILE_TOOLS_ONLY,
                Capability.TURN_LIMIT,
                Capability.MCP_OVER_SSE,
                Capability.SKILL_TOOL,
                Capability.OVERLOAD_RETRIES);
    }

    @Override
    public List<String> optionalTools() {
        return List.of("WebSearch", "WebFetch", "Agent");
    }

    @Override
    public List<SettingProblem> check(RecipeSettings settings) {
        return settings.tools().rules().stream()
                .filter(rule -> IGNORED_PATH_RULE.matcher(rule.text()).matches())
                .map(rule -> SettingProblem.unenforceable(
                        rule.field(),
                        "Claude Code cannot enforce " + rule.text() + ": write path rules as Edit(…) or Read(…)"))
                .toList();
    }

    @Override
    public Optional<ProviderSwitch> providerSwitch(Map<String, String> variables) {
        return CloudProvider.enabledBy(variables)
                .findFirst()
                .map(cloud -> cloud.toSwitch(variables))
                .or(() -> clientCertificate(variables));
    }

    private static Optional<ProviderSwitch> clientCertificate(Map<String, String> variables) {
        String variable = "CLAUDE_CODE_CLIENT_CERT";
        return variables.getOrDefault(variable, "").isEmpty()
                ? Optional.empty()
                : Optional.of(new ProviderSwitch(
                        variable,
                        ModelApi.ANTHROPIC.variables(),
                        ProviderHosts.of(
                                variables,
                                List.of(ModelApi.ANTHROPIC.baseUrlVariable()),
                                List.of("api.anthropic.com"))));
    }

    @Override
    public List<String> defaultSecretKeys(ModelApi api) {
        return List.of(api.standardKeyVariable(), ModelApi.SUBSCRIPTION_TOKEN_VARIABLE);
    }

    /** With a subscription's token it sends different requests, so it must believe that it has one. */
    @Override
    public String placeholderVariable(ModelApi api, String keyVariable) {
        return keyVariable.equals(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE) ? keyVariable : api.standardKeyVariable();
    }

    @Override
    public String readOnlySettings() {
        return FileToolsOnly.RULES;
    }

    @Override
    public CliRun newRun(RunContext context) {
        return new ClaudeCodeRun(
                this, context, new FileToolsOnly(context.paths().rules(), Files::isWritable));
    }

    @Override
    public ActivityReader newActivityReader() {
        return new ClaudeCodeActivityReader();
    }
}
