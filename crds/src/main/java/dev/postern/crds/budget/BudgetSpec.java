package dev.postern.crds.budget;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("Which runs the budget covers, and what they may cost.")
public record BudgetSpec(
        @JsonPropertyDescription(
                "Selects recipes by their labels. Without it, the budget covers every run in the namespace.")
        @Nullable
        RecipeSelector selector,

        @Default("Month")
        @JsonPropertyDescription(
                "How often the total is reset to 0: Day, Week or Month. Periods begin at midnight UTC, and a week on Monday.")
        Period period,

        @Required
        @Min(0)
        @Max(1e9)
        @JsonPropertyDescription("The most that the runs may cost in one period, in US dollars.")
        Double maxCostUsd) {
    public BudgetSpec {
        period = requireNonNullElse(period, Period.MONTH);
    }

    public boolean covers(Map<String, String> recipeLabels) {
        return selector == null || selector.matches(recipeLabels);
    }

    public enum Period {
        @JsonProperty("Day")
        DAY,
        @JsonProperty("Week")
        WEEK,
        @JsonProperty("Month")
        MONTH;

        public LocalDate firstDay(LocalDate within) {
            return switch (this) {
                case DAY -> within;
                case WEEK -> within.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
                case MONTH -> within.withDayOfMonth(1);
            };
        }

        public LocalDate firstDayOfNext(LocalDate within) {
            return switch (this) {
                case DAY -> within.plusDays(1);
                case WEEK -> firstDay(within).plusWeeks(1);
                case MONTH -> firstDay(within).plusMonths(1);
            };
        }
    }
}
