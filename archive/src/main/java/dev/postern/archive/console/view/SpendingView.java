package dev.postern.archive.console.view;

import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.ResourceSummary;
import java.util.List;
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
        List<ResourceSummary> budgets) {
    public static final List<Integer> PERIODS = List.of(7, 30, 90, 364);
    public static final List<String> GROUPINGS = List.of("recipe", "repo", "model", "campaign");
    public static final int MAX_ROWS = 100;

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
