package dev.postern.crds.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record OutputSpec(
        @Size(max = 8)
        @JsonPropertyDescription(
                "Destinations that receive a copy of the events of the init container, the supervisor and the courier, in addition to the pod's log.")
        List<Sink> sinks,

        @Size(max = 64)
        @JsonPropertyDescription(
                "Filters for the agent CLI's output. If any are set, the sinks receive only the lines that match at least one. Postern's own events are always sent.")
        List<Selector> select,

        @Size(max = 16)
        @JsonPropertyDescription("Files in the workspace whose content is sent as an event after the agent has ended.")
        List<Watch> watch,

        @JsonPropertyDescription(
                "How much of the agent CLI's output goes to the log and the sinks: every event (stream-json, the default), one result object (json), or only the final message (text).")
        @Nullable
        Format format,

        @JsonPropertyDescription(
                "A JSON Schema for the agent's result, written as an object or as a JSON string. The run fails if the result does not match it.")
        @Nullable
        JsonNode schema) {
    static final OutputSpec NONE = new OutputSpec(List.of(), List.of(), List.of(), null, null);

    public OutputSpec {
        sinks = requireNonNullElse(sinks, List.of());
        select = requireNonNullElse(select, List.of());
        watch = requireNonNullElse(watch, List.of());
    }

    public enum Format {
        @JsonProperty("text")
        TEXT,
        @JsonProperty("json")
        JSON,
        @JsonProperty("stream-json")
        STREAM_JSON
    }

    public record Sink(
            @Required
            @JsonPropertyDescription(
                    "An http sink posts each event to a URL, and a file sink appends it to a file. A stdout sink applies select to the agent's log too.")
            Type type,

            @JsonPropertyDescription("For http, the URL to post to.") @Nullable
            String url,

            @JsonPropertyDescription(
                    "For file, the path to append to. It must be in /workspace, /tmp, the agent's home or a volume that the Station mounts, and outside every repository. A relative path starts at /workspace.")
            @Nullable
            String path,

            @JsonProperty("headers_secret")
            @Pattern(Api.SECRET_KEY)
            @JsonPropertyDescription(
                    "For http, the key of agent-secrets that holds HTTP headers, one Name: value to a line. The agent never receives them.")
            @Nullable
            String headersSecret) {
        public enum Type {
            @JsonProperty("stdout")
            STDOUT,
            @JsonProperty("http")
            HTTP,
            @JsonProperty("file")
            FILE
        }
    }

    public record Selector(
            @JsonPropertyDescription("Matches events of this kind.") @Nullable
            Kind event,

            @JsonPropertyDescription(
                    "Matches calls to this tool and their results. Use the agent CLI's own name for the tool.")
            @Nullable
            String tool,

            @JsonPropertyDescription("Matches messages from this role: assistant or user.") @Nullable
            String role,

            @JsonPropertyDescription("Matches lines that contain this text.") @Nullable
            String contains) {
        public enum Kind {
            @JsonProperty("tool_call")
            TOOL_CALL,
            @JsonProperty("message")
            MESSAGE,
            @JsonProperty("tool_result")
            TOOL_RESULT,
            @JsonProperty("result")
            RESULT,
            @JsonProperty("usage")
            USAGE
        }
    }

    public record Watch(
            @Required
            @Size(min = 1, max = 200)
            @JsonPropertyDescription("The name of the event that carries the file's content.")
            String event,

            @Required
            @Size(min = 1, max = 1000)
            @JsonPropertyDescription(
                    "The path of the file, which must be inside /workspace. A relative path starts there.")
            String path) {}
}
