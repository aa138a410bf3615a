package dev.postern.crds.budget;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;

/** A label selector as in Kubernetes, with a schema that refuses an unknown operator. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RecipeSelector(
        @JsonPropertyDescription("Labels that the recipe must have, with these values.")
        Map<String, String> matchLabels,

        @Size(max = 100) @JsonPropertyDescription("Further requirements, all of which must hold.")
        List<Requirement> matchExpressions) {
    public RecipeSelector {
        matchLabels = requireNonNullElse(matchLabels, Map.of());
        matchExpressions = requireNonNullElse(matchExpressions, List.of());
    }

    boolean matches(Map<String, String> labels) {
        return labels.entrySet().containsAll(matchLabels.entrySet())
                && matchExpressions.stream().allMatch(requirement -> requirement.holdsFor(labels));
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Requirement(
            @Required @JsonPropertyDescription("The name of the label.")
            String key,

            @Required @JsonPropertyDescription("In, NotIn, Exists or DoesNotExist.")
            Operator operator,

            @JsonPropertyDescription("The values for In and NotIn.")
            List<String> values) {
        public Requirement {
            values = requireNonNullElse(values, List.of());
        }

        private boolean holdsFor(Map<String, String> labels) {
            boolean listed = labels.containsKey(key) && values.contains(labels.get(key));
            return switch (operator) {
                case IN -> listed;
                case NOT_IN -> !listed;
                case EXISTS -> labels.containsKey(key);
                case DOES_NOT_EXIST -> !labels.containsKey(key);
            };
        }
    }

    public enum Operator {
        @JsonProperty("In")
        IN,
        @JsonProperty("NotIn")
        NOT_IN,
        @JsonProperty("Exists")
        EXISTS,
        @JsonProperty("DoesNotExist")
        DOES_NOT_EXIST
    }
}
