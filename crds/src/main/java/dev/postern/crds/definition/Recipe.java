package dev.postern.crds.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("The recipe. Changing it does not affect runs that have already started.")
@RecordBuilder
public record Recipe(
        @Required
        @Size(min = 1)
        @JsonPropertyDescription(
                "The task for the agent. Each {name} is replaced by the Agent's parameter of that name, and stays as typed if there is none. Placeholders inside a parameter's value are not replaced. The result may be at most 512 KiB.")
        String prompt,

        @JsonPropertyDescription("A description of what the recipe is for.") @Nullable
        String description,

        @JsonPropertyDescription(
                "The model to use. It also selects the agent CLI: Codex for gpt-…, Gemini CLI for gemini-…, opencode for opencode/<provider>/<model>, and otherwise Claude Code. The default is sonnet. The special value exec runs tool_config.command instead of an agent CLI.")
        @Nullable
        String model,

        @Size(max = 100)
        @JsonPropertyDescription(
                "Globs, such as claude-*, for the models that an Agent may choose instead of the recipe's own. If the list is empty, an Agent may choose any model that goes through the gateway.")
        List<String> allowedModels,

        @JsonProperty("tool_config") @JsonPropertyDescription("The settings that apply when model is exec.") @Nullable
        ToolConfig toolConfig,

        @JsonProperty("permission_mode")
        @JsonPropertyDescription(
                "Which tools the agent may use. The default, auto, allows the tools in allowed_tools; without that list, it allows reading, editing and the shell. The mode bypass allows every tool that is not in disallowed_tools.")
        @Nullable
        PermissionMode permissionMode,

        @JsonProperty("allowed_tools")
        @JsonPropertyDescription(
                "The tools that the agent may use in the mode auto. Use Claude Code's tool names, such as Read, for every agent CLI. Claude Code also accepts rules such as Bash(git *).")
        List<String> allowedTools,

        @JsonProperty("disallowed_tools")
        @JsonPropertyDescription("The tools and permission rules that are denied in both modes.")
        List<String> disallowedTools,

        @JsonProperty("max_turns")
        @Min(1)
        @Max(1_000_000)
        @JsonPropertyDescription("The maximum number of model turns. The run fails if the model needs more.")
        @Nullable
        Integer maxTurns,

        @JsonPropertyDescription(
                "Only interactive, the default, is supported. An Agent of a batch or realtime recipe is rejected.")
        @Nullable
        Execution execution,

        @JsonPropertyDescription(
                "If false, the agent has no shell. It can only read and edit files in the first repository, and Postern commits its changes, as with delivery.commitChanges. This requires Claude Code. The default is true.")
        @Nullable
        Boolean shell,

        @Size(max = 50)
        @JsonPropertyDescription(
                "Shell commands that prepare the first repository, such as npm ci. They run before the agent starts, and in the verifier before the checks. If one fails, the run ends before the model is called.")
        List<String> setup,

        @JsonPropertyDescription(
                "Checks that must pass on the commit to deliver. They run in a container that the agent cannot write to. This requires delivery.")
        @Nullable
        VerifySpec verify,

        @Min(1)
        @Max(20)
        @JsonPropertyDescription(
                "The maximum number of times that the agent may submit its work. After a failed check, or a refusal that it can fix, it is told why and gets another round. The default is 3, or 1 for exec. This requires delivery.")
        @Nullable
        Integer maxRounds,

        @Size(max = 20)
        @JsonPropertyDescription("Folders of skills that the model gets, in addition to the first repository's own.")
        List<SkillSpec> skills,

        @JsonPropertyDescription("Limits on what one run may spend.") @Nullable
        Budget budget,

        @JsonPropertyDescription(
                "What the agent can reach outside its pod. By default, that is nothing but its model and its MCP servers.")
        @Nullable
        Network network,

        @JsonPropertyDescription(
                "The repositories, environment variables, secrets and MCP servers that the agent receives.")
        Resources resources,

        @JsonPropertyDescription("Where the run's events are sent, and the schema that its result must match.")
        OutputSpec output,

        @JsonPropertyDescription(
                "If set, the agent's commits in the first repository are delivered as a pull request, and the agent receives no git credential.")
        @Nullable
        DeliverySpec delivery,

        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of a shared Station to run on, in place of the default Station. The recipes list of that Station must permit this recipe.")
        @Nullable
        String stationRef)
        implements RecipeBuilder.With {
    public Recipe {
        allowedModels = requireNonNullElse(allowedModels, List.of());
        setup = requireNonNullElse(setup, List.of());
        skills = requireNonNullElse(skills, List.of());
        allowedTools = requireNonNullElse(allowedTools, List.of());
        disallowedTools = requireNonNullElse(disallowedTools, List.of());
        resources = requireNonNullElse(resources, new Resources(List.of(), List.of(), List.of(), List.of()));
        output = requireNonNullElse(output, OutputSpec.NONE);
    }

    public boolean hasShell() {
        return shell == null || shell;
    }

    public @Nullable Long maxTokens() {
        return budget == null ? null : budget.maxTokens();
    }

    public @Nullable Double maxCostUsd() {
        return budget == null ? null : budget.maxCostUsd();
    }

    public boolean hasBudget() {
        return maxTokens() != null || maxCostUsd() != null;
    }

    public record Budget(
            @Min(1)
            @Max(1e15)
            @JsonPropertyDescription(
                    "The maximum number of input, output and cached tokens together. The run fails once the provider has counted more.")
            @Nullable
            Long maxTokens,

            @Min(0.01)
            @Max(1e9)
            @JsonPropertyDescription(
                    "The maximum cost of a run's model calls in US dollars, at the chart's prices. The default is the chart's run.budget.maxCostUsd.")
            @Nullable
            Double maxCostUsd) {}

    public record Network(
            @Size(max = 200)
            @JsonPropertyDescription(
                    "The hosts that setup, the agent and the checks may reach through the gateway's proxy. An entry is a name, which means port 443, or name:port, *.domain, address:port, group:NAME for a list in the chart's run.network.groups, or * for all public HTTPS servers. The default is the chart's run.network.allow.")
            @Nullable
            List<String> allow,

            @JsonPropertyDescription(
                    "If true, Postern does not confine the agent, and only the NetworkPolicy applies. The default is the chart's run.network.unrestricted.")
            @Nullable
            Boolean unrestricted) {}

    public record ToolConfig(
            @JsonPropertyDescription(
                    "The program to run and its arguments. The prompt is appended as the last argument. The exit code decides whether the run succeeds.")
            List<String> command) {
        public ToolConfig {
            command = requireNonNullElse(command, List.of());
        }
    }

    public enum PermissionMode {
        @JsonProperty("auto")
        AUTO,
        @JsonProperty("bypass")
        BYPASS
    }

    public enum Execution {
        @JsonProperty("interactive")
        INTERACTIVE,
        @JsonProperty("batch")
        BATCH,
        @JsonProperty("realtime")
        REALTIME
    }
}
