package dev.postern.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DeliverySpec(
        @Required @JsonPropertyDescription("The pull request to open.")
        PullRequest pullRequest) {

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record PullRequest(
            @Required @JsonPropertyDescription("The branch that the pull request goes into.")
            String base,

            @Required
            @Size(min = 1)
            @JsonPropertyDescription("The title, with {placeholders} as in the prompt. It is cut at 250 characters.")
            String titleTemplate,

            @JsonPropertyDescription(
                    "Opens it as a draft; on Gitea, that is the title prefix WIP:. The default is false.")
            boolean draft,

            @JsonPropertyDescription(
                    "The forge's API: https://api.github.com (the default), …/api/v3 for GitHub Enterprise, or …/api/v1 for Gitea and Forgejo.")
            @Nullable
            String apiUrl) {}
}
