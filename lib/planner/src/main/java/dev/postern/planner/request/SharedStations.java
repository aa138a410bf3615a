package dev.postern.planner.request;

import dev.postern.common.text.Globs;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.problem.Rejection;

/** The rules for a recipe's {@code stationRef}. */
public final class SharedStations {
    private static final String FIELD = "stationRef";

    private SharedStations() {}

    /** Returns the Station as it would be if it were the recipe's own. */
    public static StationSpec forRecipe(Station station, String recipe) throws Rejection {
        Rejection.throwIfFaulty(station);
        String name = station.getMetadata().getName();
        StationSpec spec = station.getSpec();
        if (!spec.isShared()) {
            throw new Rejection(
                    Reason.RECIPE_NOT_ALLOWED,
                    FIELD,
                    "the recipe " + recipe + " names the Station " + name + ", which is not shared but belongs to "
                            + spec.agentDefRef()
                            + ": name a Station that has recipes in place of agentDefRef");
        }
        if (!Globs.anyMatches(spec.recipes(), recipe)) {
            throw new Rejection(
                    Reason.RECIPE_NOT_ALLOWED,
                    FIELD,
                    "the Station " + name + " does not allow the recipe " + recipe
                            + ": add it to that Station's recipes"
                            + (spec.recipes().isEmpty() ? "" : ", which has " + Text.shortList(spec.recipes())));
        }
        return spec.forRecipe(recipe);
    }

    public static String namedByAgentMessage(String station) {
        return "the Station " + station
                + " is shared, so it does not say which recipe to run: name a recipe whose stationRef is " + station;
    }

    public static String notFoundMessage(String station, String recipe) {
        return "the shared Station " + station + " of the recipe " + recipe
                + " was not found: create it, or correct the recipe's stationRef";
    }
}
