package dev.postern.crds.budget;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription(
        "What has been spent and reserved. This is the only record of the total, so deleting the budget resets it.")
public record BudgetStatus(
        @JsonPropertyDescription(
                "The conditions Ready, Reconciling and Stalled. Their reason says how much of the budget has been used.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("When the present period began.") @Nullable
        String periodStart,

        @JsonPropertyDescription("The cost of the runs that have ended in this period.")
        double spentUsd,

        @JsonPropertyDescription("The sum of the reservations.")
        double reservedUsd,

        @JsonPropertyDescription(
                "The cost of the runs that ended on each of the last 31 days, by date. The total therefore stays right if period is changed.")
        Map<String, Double> spentByDay,

        @JsonPropertyDescription("The runs in progress.") List<Reservation> reservations) {
    public BudgetStatus {
        conditions = requireNonNullElse(conditions, List.of());
        spentByDay = requireNonNullElse(spentByDay, Map.of());
        reservations = requireNonNullElse(reservations, List.of());
    }

    public record Reservation(
            @Required @JsonPropertyDescription("The name of the Agent.")
            String agent,

            @Required @JsonPropertyDescription("The uid of the Agent.")
            String uid,

            @JsonPropertyDescription("The run's own limit on its cost.")
            double usd) {}
}
