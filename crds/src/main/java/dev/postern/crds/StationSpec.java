package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;

@JsonClassDescription("The Station. A run that has started keeps the Station that it started with.")
public record StationSpec(
        @Required
        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription("The AgentDefinition to run.")
        String agentDefRef,

        @Required
        @JsonPropertyDescription(
                "A pod template with a container named agent. Its image needs only glibc, and its command is replaced by the supervisor.")
        PodTemplateSpec template,

        @Default("30")
        @Min(1)
        @Max(10_080)
        @JsonPropertyDescription("How long the agent may run. It is then ended, with exit code 124.")
        Integer deadlineMinutes) {
    public StationSpec {
        deadlineMinutes = requireNonNullElse(deadlineMinutes, 30);
    }
}
