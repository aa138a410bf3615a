package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DeliverySpec(
        @Required @JsonPropertyDescription("The pull request to open.")
        PullRequest pullRequest,

        @JsonPropertyDescription(
                "Rules on top of the built-in ones, which refuse CI definitions, agent configuration, credentials, submodules and LFS.")
        @Nullable
        PolicySpec policy,

        @JsonPropertyDescription("Commits what the agent left uncommitted. The default is false.")
        boolean commitChanges,

        @JsonPropertyDescription("The identity on the commits.") @Nullable
        AuthorSpec author,

        @Default("10")
        @Min(1)
        @Max(1440)
        @JsonPropertyDescription("The time for delivery, with all its retries, beyond the agent's deadline.")
        Integer timeoutMinutes) {
    public static final int DEFAULT_TIMEOUT_MINUTES = 10;

    public DeliverySpec {
        timeoutMinutes = requireNonNullElse(timeoutMinutes, DEFAULT_TIMEOUT_MINUTES);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record PullRequest(
            @Required @JsonPropertyDescription("The branch that the pull request goes into.")
            String base,

            @Required
            @Size(min = 1)
            @JsonPropertyDescription(
                    "The title, with {placeholders} that the Agent must fill. It is cut at 250 characters.")
            String titleTemplate,

            @JsonPropertyDescription(
                    "Markdown with {placeholders} that the Agent must fill; the first {summary} is the agent's summary, which is the default. The commits, the size and the run's name always follow.")
            @Nullable
            String bodyTemplate,

            @JsonPropertyDescription(
                    "Opens it as a draft; on Gitea, that is the title prefix WIP:. The default is false.")
            boolean draft,

            @JsonPropertyDescription("Labels for a new pull request. Missing ones are created.")
            List<String> labels,

            @JsonPropertyDescription("Users, or teams as org/team, who are asked to review a new pull request.")
            List<String> reviewers,

            @JsonPropertyDescription(
                    "The agent writes its summary in each of these languages, such as English and German.")
            List<String> languages,

            @JsonPropertyDescription(
                    "The forge's API: https://api.github.com (the default), …/api/v3 for GitHub Enterprise, or …/api/v1 for Gitea and Forgejo.")
            @Nullable
            String apiUrl) {
        public PullRequest {
            labels = requireNonNullElse(labels, List.of());
            reviewers = requireNonNullElse(reviewers, List.of());
            languages = requireNonNullElse(languages, List.of());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record PolicySpec(
            @Min(1)
            @Max(1_000_000_000)
            @JsonPropertyDescription("The most files that the whole pull request may change.")
            @Nullable
            Integer maxFiles,

            @Min(1)
            @Max(1_000_000_000)
            @JsonPropertyDescription("The most lines, added plus deleted, that the whole pull request may change.")
            @Nullable
            Integer maxLines,

            @JsonPropertyDescription("Paths that no commit may touch, in gitignore syntax and any letter case.")
            List<String> denyPaths,

            @JsonPropertyDescription(
                    "Exceptions to denyPaths and the built-in rules. The run's own secrets and denyPatterns are refused even there.")
            List<String> allowPaths,

            @JsonPropertyDescription("RE2 expressions that no added or deleted line may match.")
            List<String> denyPatterns) {
        public PolicySpec {
            denyPaths = requireNonNullElse(denyPaths, List.of());
            allowPaths = requireNonNullElse(allowPaths, List.of());
            denyPatterns = requireNonNullElse(denyPatterns, List.of());
        }
    }

    public record AuthorSpec(
            @Required @Pattern(IDENTITY) @JsonPropertyDescription("The author's and committer's name.")
            String name,

            @Required @Pattern(IDENTITY) @JsonPropertyDescription("Their email address.")
            String email) {
        private static final String IDENTITY = "^[^<>\\x00-\\x1f]{1,200}$";
    }
}
