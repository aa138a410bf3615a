package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("What to run. It cannot be changed: create another Agent instead.")
@ValidationRule(value = "self == oldSelf", message = "spec is immutable: create another Agent")
public record AgentSpec(
        @Required
        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "A Station, or an AgentDefinition that no Station refers to, which then runs on the default Station.")
        String stationRef,

        @JsonPropertyDescription(
                "Values for the {placeholders} of the prompt and the title. git_credential and git_credential_url name a credential broker instead.")
        Map<String, String> parameters,

        @JsonPropertyDescription("Your own name for the task. The agent gets it as TASK_ID.") @Nullable
        String taskId,

        @JsonPropertyDescription("The branch to push. The default is agent/<Agent name>.") @Nullable
        String branch,

        @JsonPropertyDescription(
                "The owner/name on which the pull request opens. The default comes from the first repo's URL.")
        @Nullable
        String targetRepo,

        @JsonPropertyDescription("Overrides the recipe's model.") @Nullable
        String model,

        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "An Agent of the same recipe whose work was kept. That work is checked and delivered, and no model runs. Its branch, targetRepo and parameters are the defaults.")
        @Nullable
        String redeliver,

        @JsonPropertyDescription("Starts from the tip of branch, if that exists, so that the run adds to it.")
        boolean continueBranch) {
    public AgentSpec {
        parameters = requireNonNullElse(parameters, Map.of());
    }
}
