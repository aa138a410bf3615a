package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription(
        "What to run. Only cancel can be changed after the Agent is created. To change anything else, create a new Agent.")
@ValidationRule(
        value = "(has(self.cancel) && self.cancel) || !(has(oldSelf.cancel) && oldSelf.cancel)",
        message = "cancel cannot be taken back")
@RecordBuilder
public record AgentSpec(
        @Required
        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of the Station to run on. It can also name an AgentDefinition that has no Station of its own, which then runs on the shared Station in its stationRef, or else on the default Station.")
        String stationRef,

        @JsonPropertyDescription(
                "Values for the {placeholders} in the recipe's prompt and pull request templates. The parameters git_credential and git_credential_url are special: they configure a credential broker.")
        Map<String, String> parameters,

        @JsonPropertyDescription(
                "An identifier of your choice for the task. The agent receives it in the environment variable TASK_ID.")
        @Nullable
        String taskId,

        @JsonPropertyDescription("The branch to push to. The default is agent/<name of this Agent>.") @Nullable
        String branch,

        @JsonPropertyDescription(
                "The repository, as owner/name, in which the pull request is opened. The default is the repository that the run works on. If the recipe's first repository has an allow list, that list must permit it.")
        @Nullable
        String targetRepo,

        @JsonPropertyDescription("The model to use instead of the recipe's. The recipe's allowedModels must permit it.")
        @Nullable
        String model,

        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of an earlier Agent of the same recipe that has kept work. This run checks and delivers that work, and calls no model. The earlier Agent's repo, branch, targetRepo and parameters are the defaults.")
        @Nullable
        String redeliver,

        @JsonPropertyDescription(
                "If true, and branch already exists, the run starts from the tip of that branch and adds its commits to it.")
        @Nullable
        Boolean continueBranch,

        @JsonPropertyDescription(
                "Set this to true to stop the run. The Agent and its status remain. Nothing is delivered unless the push has already begun.")
        @Nullable
        Boolean cancel,

        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of an earlier Agent of the same recipe. This run takes over its repo, branch, targetRepo and parameters, and is told the instructions and summaries so far.")
        @Nullable
        String continues,

        @JsonPropertyDescription("An instruction for this run. It is appended to the recipe's prompt.") @Nullable
        String message,

        @Size(max = MAX_FILES)
        @JsonPropertyDescription("Files for the agent. They are put under /workspace/inputs, and named in the prompt.")
        List<InputFile> files,

        @JsonPropertyDescription(
                "The repository, as owner/name, to work on in place of the recipe's first one. It must be on the same server, and the allow list of the recipe's first repository must permit it. It fills the placeholder {repo}.")
        @Nullable
        String repo,

        @JsonPropertyDescription(
                "If true, the work is checked and kept, and nothing is pushed. An Agent that names this one in redeliver publishes it.")
        @Nullable
        Boolean hold)
        implements AgentSpecBuilder.With {
    /** The only fields that may change once the Agent exists. The CRD's rule for all others is generated. */
    public static final Set<String> MUTABLE_FIELDS = Set.of("cancel");

    public static final int MAX_FILES = 50;

    public static final String REPO_PARAMETER = "repo";

    public AgentSpec {
        files = requireNonNullElse(files, List.of());
        parameters = requireNonNullElse(parameters, Map.of());
    }

    /** Returns this spec with the parameter that fills {@code {repo}}, if it names a repository. */
    public AgentSpec withRepoParameter() {
        return repo == null || repo.isBlank() ? this : withRepoParameter(repo);
    }

    private AgentSpec withRepoParameter(String name) {
        Map<String, String> withName = new HashMap<>(parameters);
        withName.putIfAbsent(REPO_PARAMETER, name);
        return withParameters(withName);
    }

    /** Returns this spec with a made-up value for {@code {repo}}, for validating it before any repository is known. */
    public AgentSpec onAnyRepo() {
        return withRepoParameter("owner/name");
    }

    public boolean holdsWork() {
        return Boolean.TRUE.equals(hold);
    }

    public static AgentSpec of(String stationRef) {
        return of(stationRef, Map.of());
    }

    public static AgentSpec of(String stationRef, Map<String, String> parameters) {
        return AgentSpecBuilder.builder()
                .stationRef(stationRef)
                .parameters(parameters)
                .build();
    }
}
