package dev.postern.archive.console.view;

import static java.util.stream.Collectors.toMap;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.budget.BudgetSpec;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.ResourceSummary;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the runs of a period have cost, and what has become of their pull requests.
 *
 * @param by the name of the grouping in the address
 * @param groups the most expensive first
 */
public record SpendingView(
        Address address,
        String by,
        int days,
        CostRow total,
        List<CostRow> groups,
        List<Chart> charts,
        List<Budget> budgets) {
    public static final List<Integer> PERIODS = List.of(7, 30, 90, 364);
    public static final List<String> GROUPINGS = List.of("recipe", "repo", "model", "campaign");
    public static final int MAX_ROWS = 100;

    /** @param recipes all recipes of the budget's namespace */
    public record Budget(ResourceSummary summary, List<ResourceSummary> recipes) {
        public double limit() {
            return summary.details().path("maxCostUsd").asDouble();
        }

        public double spent() {
            return summary.details().path("spentUsd").asDouble();
        }

        public double reserved() {
            return summary.details().path("reservedUsd").asDouble();
        }

        public String period() {
            return summary.details().path("period").asText().toLowerCase(Locale.ROOT);
        }

        /** The operator's reason decides, because runs already wait when the rest of the budget is less than one must reserve. */
        public Badge.Tone tone() {
            if (summary.condition().equals("Stalled") || summary.reason().equals(Reason.BUDGET_USED_UP.value())) {
                return Badge.Tone.BAD;
            }
            return summary.reason().equals(Reason.BUDGET_NEARLY_USED.value()) || !coversARecipe()
                    ? Badge.Tone.ATTENTION
                    : Badge.Tone.OK;
        }

        /** Returns what the numbers and the bar do not show. */
        public Optional<String> warning() {
            if (tone() == Badge.Tone.BAD) {
                return Optional.of(Format.text(summary.message()));
            }
            return coversARecipe()
                    ? Optional.empty()
                    : Optional.of("This budget limits nothing, because it covers no recipe. Check its selector.");
        }

        private boolean coversARecipe() {
            BudgetSpec spec = Json.MAPPER.convertValue(summary.details(), BudgetSpec.class);
            return recipes.stream().anyMatch(recipe -> spec.covers(labelsOf(recipe)));
        }

        private static Map<String, String> labelsOf(ResourceSummary recipe) {
            return recipe.details()
                    .path("labels")
                    .propertyStream()
                    .collect(toMap(Map.Entry::getKey, field -> field.getValue().asText()));
        }
    }

    public static String nameOf(String group) {
        return group.isEmpty() ? "None" : Format.text(group);
    }

    public static String titleOf(String grouping) {
        return grouping.equals("repo") ? "Repository" : Format.sentence(grouping);
    }

    /** Returns null if the list of runs has no such filter. */
    public @Nullable String runsOf(CostRow group) {
        return RunListView.LINKED_FILTERS.contains(by) && !group.name().isEmpty()
                ? Address.of("runs").with(by, group.name()).href()
                : null;
    }
}
