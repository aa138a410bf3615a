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
@JsonClassDescription("What to run. Nothing but cancel can be changed: create another Agent instead.")
@ValidationRule(
        value =
                "self.stationRef == oldSelf.stationRef"
                        + " && (has(self.parameters) ? has(oldSelf.parameters) && self.parameters == oldSelf.parameters : !has(oldSelf.parameters))"
                        + " && (has(self.taskId) ? has(oldSelf.taskId) && self.taskId == oldSelf.taskId : !has(oldSelf.taskId))"
                        + " && (has(self.branch) ? has(oldSelf.branch) && self.branch == oldSelf.branch : !has(oldSelf.branch))"
                        + " && (has(self.targetRepo) ? has(oldSelf.targetRepo) && self.targetRepo == oldSelf.targetRepo : !has(oldSelf.targetRepo))"
                        + " && (has(self.model) ? has(oldSelf.model) && self.model == oldSelf.model : !has(oldSelf.model))"
                        + " && (has(self.redeliver) ? has(oldSelf.redeliver) && self.redeliver == oldSelf.redeliver : !has(oldSelf.redeliver))"
                        + " && (has(self.continueBranch) && self.continueBranch) == (has(oldSelf.continueBranch) && oldSelf.continueBranch)",
        message = "spec is immutable, but for cancel: create another Agent")
@ValidationRule(
        value = "(has(self.cancel) && self.cancel) || !(has(oldSelf.cancel) && oldSelf.cancel)",
        message = "cancel cannot be taken back")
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

        @JsonPropertyDescription("Overrides the recipe's model, within its allowedModels.") @Nullable
        String model,

        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "An Agent of the same recipe whose work was kept. That work is checked and delivered, and no model runs. Its branch, targetRepo and parameters are the defaults.")
        @Nullable
        String redeliver,

        @JsonPropertyDescription("Starts from the tip of branch, if that exists, so that the run adds to it.") @Nullable
        Boolean continueBranch,

        @JsonPropertyDescription("Stops the run and keeps its record. Nothing is delivered unless the push has begun.")
        @Nullable
        Boolean cancel) {
    public AgentSpec {
        parameters = requireNonNullElse(parameters, Map.of());
    }

    public static AgentSpec of(String stationRef) {
        return of(stationRef, Map.of());
    }

    public static AgentSpec of(String stationRef, Map<String, String> parameters) {
        return new AgentSpec(stationRef, parameters, null, null, null, null, null, null, null);
    }

    public AgentSpec withParameters(Map<String, String> values) {
        return new AgentSpec(stationRef, values, taskId, branch, targetRepo, model, redeliver, continueBranch, cancel);
    }

    public AgentSpec on(String repo) {
        return new AgentSpec(stationRef, parameters, taskId, branch, repo, model, redeliver, continueBranch, cancel);
    }

    public AgentSpec continuing(String name) {
        return new AgentSpec(stationRef, parameters, taskId, name, targetRepo, model, redeliver, true, cancel);
    }

    public AgentSpec redelivering(String agent) {
        return new AgentSpec(stationRef, parameters, taskId, branch, targetRepo, model, agent, continueBranch, cancel);
    }
}
