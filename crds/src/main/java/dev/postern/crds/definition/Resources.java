package dev.postern.crds.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Resources(
        @JsonPropertyDescription(
                "The repositories to clone. The agent starts in the first one, and only that one is delivered.")
        List<Repo> repos,

        @JsonPropertyDescription("Environment variables for the agent.")
        List<Variable> env,

        @JsonPropertyDescription(
                "Keys of agent-secrets to pass to the agent as environment variables. A model's API key goes to the gateway instead.")
        List<SecretRef> secrets,

        @JsonProperty("mcp_servers")
        @JsonPropertyDescription(
                "MCP servers for the agent CLI. The agent can read the env of a stdio server. The headers of an http or sse server stay in the gateway.")
        List<McpServerSpec> mcpServers) {
    public Resources {
        repos = requireNonNullElse(repos, List.of());
        env = requireNonNullElse(env, List.of());
        secrets = requireNonNullElse(secrets, List.of());
        mcpServers = requireNonNullElse(mcpServers, List.of());
    }

    /** A mutable copy of {@code env}, keyed by variable name. */
    public Map<String, String> variables() {
        return env.stream()
                .collect(Collectors.toMap(Variable::name, Variable::value, (_, later) -> later, TreeMap::new));
    }

    /** A mutable copy of {@code secrets}, from variable name to Secret key. */
    public Map<String, String> mappings() {
        return secrets.stream()
                .collect(Collectors.toMap(SecretRef::name, SecretRef::ref, (_, later) -> later, TreeMap::new));
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Repo(
            @Required
            @Pattern("^[-._a-zA-Z0-9]+$")
            @JsonPropertyDescription(
                    "The name of the repository. It is cloned into /workspace/<name>, unless path is set.")
            String name,

            @Required
            @JsonPropertyDescription(
                    "The http or https URL of the repository, without credentials. The short form owner/name refers to github.com.")
            String url,

            @JsonPropertyDescription(
                    "The branch, tag or commit to check out. For the repository that is delivered, the default is the pull request's base. For any other, it is the default branch.")
            @Nullable
            String ref,

            @JsonPropertyDescription("The directory to clone into. It must be inside /workspace.") @Nullable
            String path,

            @JsonProperty("token_secret")
            @Pattern(Api.SECRET_KEY)
            @JsonPropertyDescription("The key of agent-secrets that holds the git token.")
            @Nullable
            String tokenSecret,

            @JsonProperty("github_app")
            @JsonPropertyDescription(
                    "A GitHub App that issues short-lived tokens for this repository. It takes precedence over token_secret.")
            @Nullable
            GitHubAppRef githubApp,

            @Min(1)
            @Max(1_000_000_000)
            @JsonPropertyDescription(
                    "Makes a shallow clone with this many commits, and only of the branches that the run needs.")
            @Nullable
            Integer depth,

            @JsonPropertyDescription(
                    "If true, submodules are checked out too. A private submodule must also be listed in repos, so that it has a credential.")
            boolean submodules,

            @Size(max = 1000)
            @JsonPropertyDescription(
                    "Globs, such as acme/*, for the other repositories on the same server that an Agent's repo and targetRepo may name. Only the first repository can have it.")
            List<String> allow) {
        public Repo {
            allow = requireNonNullElse(allow, List.of());
        }
    }

    public record GitHubAppRef(
            @Required @JsonPropertyDescription("The App's ID or client ID.")
            IntOrString id,

            @Required
            @JsonProperty("key_secret")
            @Pattern(Api.SECRET_KEY)
            @JsonPropertyDescription("The key of agent-secrets that holds the App's private key.")
            String keySecret) {}

    public record Variable(
            @Required @Pattern(Api.VARIABLE_NAME) @JsonPropertyDescription("The name of the environment variable.")
            String name,

            @JsonPropertyDescription("The value. It is used exactly as typed, and nothing in it is expanded.")
            String value) {
        public Variable {
            value = requireNonNullElse(value, "");
        }
    }

    public record SecretRef(
            @Required @Pattern(Api.VARIABLE_NAME) @JsonPropertyDescription("The name of the environment variable.")
            String name,

            @Required
            @Pattern(Api.SECRET_KEY)
            @JsonPropertyDescription(
                    "The key of agent-secrets that holds the value. If the value is a single line, its trailing newline is removed.")
            String ref) {}
}
