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
                "A model for Claude Code (the default is claude-sonnet-4-6), or exec to run tool_config.command.")
        @Nullable
        String model,

        @JsonProperty("tool_config") @JsonPropertyDescription("Settings of the model exec.") @Nullable
        ToolConfig toolConfig,

        @JsonProperty("permission_mode")
        @JsonPropertyDescription(
                "auto (the default) allows allowed_tools, or without that list reading, editing and the shell. bypass allows every tool that is not denied.")
        @Nullable
        PermissionMode permissionMode,

        @JsonProperty("allowed_tools")
        @JsonPropertyDescription(
                "The only tools in mode auto, as Claude Code permission rules such as Read or Bash(git *).")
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
                "False leaves Claude Code only its file tools, inside the first repo, and implies delivery.commitChanges. The default is true.")
        @Nullable
        Boolean shell,

        @JsonPropertyDescription("What the agent is given.") Resources resources,

        @JsonPropertyDescription(
                "Turns the commits in the first repo into a pull request, and keeps every git credential from the agent.")
        @Nullable
        DeliverySpec delivery) {
    public Recipe {
        allowedTools = requireNonNullElse(allowedTools, List.of());
        disallowedTools = requireNonNullElse(disallowedTools, List.of());
        resources = requireNonNullElse(resources, new Resources(List.of(), List.of(), List.of()));
    }

    public boolean hasShell() {
        return shell == null || shell;
    }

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
