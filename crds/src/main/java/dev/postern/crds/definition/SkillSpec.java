package dev.postern.crds.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SkillSpec(
        @JsonPropertyDescription("The name of the entry of resources.repos that has the skills.") @Nullable
        String repo,

        @JsonPropertyDescription(
                "The folder in that repository. It holds either one skill, or a folder for each skill. The default is the repository's root.")
        @Nullable
        String path,

        @Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription("The name of a ConfigMap that has the skills, in place of repo and path.")
        @Nullable
        String configMap) {}
