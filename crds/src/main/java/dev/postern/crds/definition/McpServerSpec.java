package dev.postern.crds.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record McpServerSpec(
        @Required
        @Pattern("^[a-zA-Z0-9][-_a-zA-Z0-9]{0,63}$")
        @JsonPropertyDescription(
                "The name of the server. In allowed_tools and disallowed_tools, refer to the server as mcp__<name>.")
        String name,

        @JsonPropertyDescription(
                "How the agent CLI connects to the server. The default is stdio if command is set, and http if url is set.")
        @Nullable
        Transport transport,

        @JsonPropertyDescription("For stdio, the program to run. It must be in the Station's image.") @Nullable
        String command,

        @JsonPropertyDescription("For stdio, the arguments of the program.")
        List<String> args,

        @JsonPropertyDescription("For stdio, keys of agent-secrets to pass to the program as environment variables.")
        List<Resources.SecretRef> env,

        @JsonPropertyDescription("For http and sse, the URL of the server.") @Nullable
        String url,

        @JsonPropertyDescription("For http and sse, keys of agent-secrets to send as HTTP headers.")
        List<Header> headers,

        @JsonProperty("headers_secret")
        @Pattern(Api.SECRET_KEY)
        @JsonPropertyDescription(
                "For http and sse, the key of agent-secrets that holds the value of the Authorization header.")
        @Nullable
        String headersSecret) {
    public McpServerSpec {
        args = requireNonNullElse(args, List.of());
        env = requireNonNullElse(env, List.of());
        headers = requireNonNullElse(headers, List.of());
    }

    public enum Transport {
        @JsonProperty("stdio")
        STDIO,
        @JsonProperty("http")
        HTTP,
        @JsonProperty("sse")
        SSE
    }

    public record Header(
            @Required @Pattern("^[-_.a-zA-Z0-9]+$") @JsonPropertyDescription("The name of the header.")
            String name,

            @Required
            @Pattern(Api.SECRET_KEY)
            @JsonPropertyDescription("The key of agent-secrets that holds the header's value.")
            String ref) {}
}
