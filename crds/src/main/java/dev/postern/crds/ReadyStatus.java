package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("Whether this object is valid, so that an Agent could run with it.")
public record ReadyStatus(
        @JsonPropertyDescription(
                "The conditions Ready, Reconciling and Stalled. If the object is not ready, their message says why an Agent would be rejected.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration) {
    public ReadyStatus {
        conditions = requireNonNullElse(conditions, List.of());
    }
}
