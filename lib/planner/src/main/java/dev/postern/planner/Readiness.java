package dev.postern.planner;

import dev.postern.crds.definition.Recipe;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.resolve.DeliveryResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Whether Agents can run a recipe on a Station.
 *
 * @param problems empty if they can
 * @param needsBroker whether the recipe has no git credential, so that each Agent must name a broker
 */
public record Readiness(List<Problem> problems, boolean needsBroker) {

    /** A recipe that names a GitHub App is not meant for a broker, so its missing credential stays a problem. */
    static Readiness of(Recipe recipe, List<Problem> found) {
        List<Problem> problems = new ArrayList<>(found);
        boolean needsBroker = recipe.resources().repos().stream().allMatch(repo -> repo.githubApp() == null)
                && problems.remove(DeliveryResolver.MISSING_CREDENTIAL);
        return new Readiness(List.copyOf(problems), needsBroker);
    }

    /** Keeps only the problems that the recipe also has on another Station, which are therefore its own. */
    public Readiness sharedWith(Readiness other) {
        return new Readiness(
                problems.stream().filter(Set.copyOf(other.problems)::contains).toList(), needsBroker);
    }

    public boolean isReady() {
        return problems.isEmpty();
    }
}
