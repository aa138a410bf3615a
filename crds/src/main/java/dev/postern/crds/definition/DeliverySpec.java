package dev.postern.crds.definition;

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
        @Required @JsonPropertyDescription("The settings of the pull request to open.")
        PullRequest pullRequest,

        @JsonPropertyDescription(
                "Additional rules that the commits must pass. The built-in rules refuse changes to CI definitions and agent configuration, and refuse credentials, submodules and Git LFS files.")
        @Nullable
        PolicySpec policy,

        @JsonPropertyDescription(
                "If true, Postern commits the changes that the agent left uncommitted. The default is false.")
        boolean commitChanges,

        @JsonPropertyDescription("The name and email address on the commits.") @Nullable
        AuthorSpec author,

        @Size(min = 1)
        @JsonPropertyDescription(
                "The message of the commits that Postern makes from the agent's uncommitted changes. It takes the same placeholders as bodyTemplate. The default is the agent's title.")
        @Nullable
        String commitMessage,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription(
                "If true, every commit that is pushed has the configured author and a Signed-off-by line. The default is false.")
        boolean signOff,

        @Pattern("^[-._a-zA-Z0-9]{1,253}$")
        @JsonPropertyDescription(
                "The key of the Secret agent-secrets that holds an OpenSSH private key, of the type Ed25519 or RSA and without a passphrase. The courier signs every commit with it.")
        @Nullable
        String signingKey,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription(
                "If true, GitHub signs every commit as the first repository's github_app. It cannot be combined with author or signingKey. The default is false.")
        boolean signWithApp,

        @Default("10")
        @Min(1)
        @Max(1440)
        @JsonPropertyDescription(
                "The time allowed for the delivery, including its retries. It is in addition to the agent's deadline.")
        Integer timeoutMinutes) {
    private static final int DEFAULT_TIMEOUT_MINUTES = 10;

    public DeliverySpec {
        timeoutMinutes = requireNonNullElse(timeoutMinutes, DEFAULT_TIMEOUT_MINUTES);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record PullRequest(
            @Required
            @JsonPropertyDescription(
                    "The branch that the pull request goes into. HEAD means the default branch of the repository that gets the pull request.")
            String base,

            @Required
            @Size(min = 1)
            @JsonPropertyDescription(
                    "The title of the pull request. The Agent must have a parameter for each {placeholder} in it, except that {title} is the agent's own title if there is no such parameter. The title is truncated to 250 characters.")
            String titleTemplate,

            @JsonPropertyDescription(
                    "The description of the pull request, in Markdown. It takes the same placeholders as titleTemplate, and the first {summary} is replaced by the agent's summary. The default is the summary alone. Postern always appends its own report.")
            @Nullable
            String bodyTemplate,

            @JsonPropertyDescription(
                    "If true, the pull request is opened as a draft. On Gitea, this adds the prefix WIP: to the title. The default is false.")
            boolean draft,

            @JsonPropertyDescription("Labels to add to a new pull request. Labels that do not exist are created.")
            List<String> labels,

            @JsonPropertyDescription(
                    "The reviewers to request on a new pull request. Write a user by name, and a team as org/team.")
            List<String> reviewers,

            @JsonPropertyDescription("The languages in which the agent writes its summary, such as English and German.")
            List<String> languages,

            @JsonPropertyDescription(
                    "The URL of the forge's API. The default is https://api.github.com. The URL ends in /api/v3 for GitHub Enterprise, and in /api/v1 for Gitea and Forgejo.")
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
            @JsonPropertyDescription("The maximum number of files that the whole pull request may change.")
            @Nullable
            Integer maxFiles,

            @Min(1)
            @Max(1_000_000_000)
            @JsonPropertyDescription(
                    "The maximum number of lines, added plus deleted, that the whole pull request may change.")
            @Nullable
            Integer maxLines,

            @JsonPropertyDescription(
                    "Paths that no commit may change. They use gitignore syntax, and matching ignores letter case.")
            List<String> denyPaths,

            @JsonPropertyDescription(
                    "Paths that are exempt from denyPaths and from the built-in rules. The run's own secrets and denyPatterns are still refused in these paths.")
            List<String> allowPaths,

            @JsonPropertyDescription("Regular expressions, in RE2 syntax, that no added or deleted line may match.")
            List<String> denyPatterns) {
        public PolicySpec {
            denyPaths = requireNonNullElse(denyPaths, List.of());
            allowPaths = requireNonNullElse(allowPaths, List.of());
            denyPatterns = requireNonNullElse(denyPatterns, List.of());
        }
    }

    public record AuthorSpec(
            @Required @Pattern(IDENTITY) @JsonPropertyDescription("The name of the author and committer.")
            String name,

            @Required @Pattern(IDENTITY) @JsonPropertyDescription("The email address of the author and committer.")
            String email) {
        private static final String IDENTITY = "^[^<>\\x00-\\x1f]{1,200}$";
    }
}
