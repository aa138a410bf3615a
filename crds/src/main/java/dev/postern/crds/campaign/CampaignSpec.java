package dev.postern.crds.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import dev.postern.crds.RepoSelection;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("What to run, on which repositories, and how fast.")
@ValidationRule(
        value = "has(self.branch) ? has(oldSelf.branch) && self.branch == oldSelf.branch : !has(oldSelf.branch)",
        message =
                "branch cannot be changed, because a repository could then get a second pull request. To use another branch, delete the campaign and create it again")
public record CampaignSpec(
        @Required
        @Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription("The stationRef of each Agent that the campaign creates.")
        String stationRef,

        @JsonPropertyDescription(
                "The parameters of each Agent. The placeholder {repo} needs no parameter, and is replaced by the repository's owner/name. A change applies to the runs that have not started.")
        Map<String, String> parameters,

        @Required
        @JsonPropertyDescription(
                "The repositories to change. The allow list of the recipe's first repository must permit them.")
        RepoSelection repos,

        @JsonPropertyDescription(
                "The branch to push to in each repository. The default is agents/campaign-<name of this campaign>. It cannot be main, master, trunk or the recipe's base, and cannot be changed later.")
        @Nullable
        String branch,

        @Default("1")
        @Min(0)
        @Max(RepoSelection.MAX_REPOS)
        @JsonPropertyDescription(
                "The number of repositories that are run first, as canaries. Their runs must succeed before any other run starts.")
        Integer canary,

        @Default("5")
        @Min(1)
        @Max(500)
        @JsonPropertyDescription("The maximum number of runs in progress at the same time.")
        Integer maxConcurrentRuns,

        @Default("3")
        @Min(0)
        @Max(1_000_000)
        @JsonPropertyDescription(
                "Once the runs of this many repositories have failed, the campaign starts no further repository. 0 has the same effect as 1.")
        Integer maxFailures,

        @Default("Automatic")
        @JsonPropertyDescription(
                "With Automatic, each run opens its pull request. With Manual, each change is checked and then held until someone approves it.")
        Approval approval,

        @JsonPropertyDescription(
                "If true, the campaign starts no runs. It still follows the runs that have started, and its pull requests.")
        boolean suspend) {

    public CampaignSpec {
        parameters = requireNonNullElse(parameters, Map.of());
        canary = requireNonNullElse(canary, 1);
        maxConcurrentRuns = requireNonNullElse(maxConcurrentRuns, 5);
        maxFailures = requireNonNullElse(maxFailures, 3);
        approval = requireNonNullElse(approval, Approval.AUTOMATIC);
    }

    public enum Approval {
        @JsonProperty("Automatic")
        AUTOMATIC,
        @JsonProperty("Manual")
        MANUAL
    }
}
