package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("The recipe. A run that has started keeps the recipe that it started with.")
public record Recipe(
        @Required
        @Size(min = 1)
        @JsonPropertyDescription(
                "The task. Each {name} is filled from the Agent's parameters in one pass; an unknown name stays as typed. At most 512 KiB when filled.")
        String prompt,

        @JsonPropertyDescription("What the recipe is for.") @Nullable
        String description,

        @JsonPropertyDescription(
                "The model, which also picks the CLI: Claude Code (the default is claude-sonnet-4-6), Codex for gpt-…, Gemini CLI for gemini-…, or opencode for opencode/<provider>/<model>. exec runs tool_config.command.")
        @Nullable
        String model,

        @Size(max = 100)
        @JsonPropertyDescription(
                "Globs, such as claude-*, for the models that an Agent may choose besides the recipe's own. Without any, it may choose every model that goes through the gateway.")
        List<String> allowedModels,

        @JsonProperty("tool_config") @JsonPropertyDescription("Settings of the model exec.") @Nullable
        ToolConfig toolConfig,

        @JsonProperty("permission_mode")
        @JsonPropertyDescription(
                "auto (the default) allows allowed_tools, or without that list reading, editing and the shell. bypass allows every tool that is not denied.")
        @Nullable
        PermissionMode permissionMode,

        @JsonProperty("allowed_tools")
        @JsonPropertyDescription(
                "The only tools in mode auto, by Claude Code's names for every CLI, such as Read. Claude Code also takes rules such as Bash(git *).")
        List<String> allowedTools,

        @JsonProperty("disallowed_tools") @JsonPropertyDescription("Permission rules that are denied in both modes.")
        List<String> disallowedTools,

        @JsonProperty("max_turns")
        @Min(1)
        @Max(1_000_000)
        @JsonPropertyDescription("The run fails when the model needs more turns than this.")
        @Nullable
        Integer maxTurns,

        @JsonPropertyDescription(
                "interactive (the default). An Agent of a batch or realtime recipe fails before its Job.")
        @Nullable
        Execution execution,

        @JsonPropertyDescription(
                "False leaves the agent only file tools, inside the first repo, and implies delivery.commitChanges. It needs Claude Code. The default is true.")
        @Nullable
        Boolean shell,

        @JsonPropertyDescription("What a run may spend.") @Nullable
        Budget budget,

        @JsonPropertyDescription("What the agent is given.") Resources resources,

        @JsonPropertyDescription("Where the run's events go, and what its result must be.")
        OutputSpec output,

        @JsonPropertyDescription(
                "Turns the commits in the first repo into a pull request, and keeps every git credential from the agent.")
        @Nullable
        DeliverySpec delivery) {
    public Recipe {
        allowedModels = requireNonNullElse(allowedModels, List.of());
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

    public record Budget(
            @Min(1)
            @Max(1e15)
            @JsonPropertyDescription(
                    "The run fails once the provider has counted more than this: input, output and cached tokens together.")
            @Nullable
            Long maxTokens) {}

    public record ToolConfig(
            @JsonPropertyDescription(
                    "The argv. The prompt is appended as the last argument, and the exit code is the result.")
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
