package dev.postern.crds.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record VerifySpec(
        @Required
        @Size(min = 1, max = 20)
        @JsonPropertyDescription("The checks, which run in this order. Each must exit with 0.")
        List<Check> checks,

        @JsonPropertyDescription(
                "The verifier's requests and limits. By default, it has the agent's limits for CPU, memory and disk, small requests, and no GPU.")
        @Nullable
        VerifierResources resources,

        @JsonPropertyDescription(
                "What happens if a check still fails after the last round. The default, Keep, fails the run and keeps the work. Draft opens a draft pull request that shows the failure.")
        @Nullable
        OnFailure onFailure) {
    public VerifySpec {
        checks = requireNonNullElse(checks, List.of());
    }

    public record Check(
            @Required
            @Pattern("^[A-Za-z0-9][A-Za-z0-9 ._:/-]{0,62}$")
            @JsonPropertyDescription("The name under which the status and the pull request show the result.")
            String name,

            @Required
            @Size(min = 1)
            @JsonPropertyDescription(
                    "The shell command. It runs in a fresh checkout of the commit to deliver, after setup.")
            String run,

            @Default("15")
            @Min(1)
            @Max(1440)
            @JsonPropertyDescription("The check fails if it runs for longer than this.")
            Integer timeoutMinutes) {
        private static final int DEFAULT_TIMEOUT_MINUTES = 15;

        public Check {
            timeoutMinutes = requireNonNullElse(timeoutMinutes, DEFAULT_TIMEOUT_MINUTES);
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record VerifierResources(
            @JsonPropertyDescription("The resources that are reserved for the verifier, as in a container.")
            Map<String, Quantity> requests,

            @JsonPropertyDescription("The most that the verifier may use, as in a container.")
            Map<String, Quantity> limits) {
        public VerifierResources {
            requests = requireNonNullElse(requests, Map.of());
            limits = requireNonNullElse(limits, Map.of());
        }
    }

    public enum OnFailure {
        @JsonProperty("Keep")
        KEEP,
        @JsonProperty("Draft")
        DRAFT
    }
}
