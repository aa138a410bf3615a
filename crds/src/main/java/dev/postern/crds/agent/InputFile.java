package dev.postern.crds.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record InputFile(
        @Required @JsonPropertyDescription("The file's path below /workspace/inputs.")
        String path,

        @JsonPropertyDescription("The file's content in Base64. Set either this, or configMap and key.") @Nullable
        String content,

        @Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of a ConfigMap that holds the file. It must have the label agents.re-cinq.com/input.")
        @Nullable
        String configMap,

        @Pattern("^[-._a-zA-Z0-9]{1,253}$") @JsonPropertyDescription("The file's key in that ConfigMap.") @Nullable
        String key) {}
