package dev.postern.planner.repos;

import dev.postern.common.text.Globs;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.run.ForgeTarget;
import java.util.List;
import java.util.function.Predicate;

/**
 * The repositories that a recipe can serve, and how to reach them.
 *
 * @param own the recipe's own repository, whose server and credential the others share
 */
public record RepoScope(ForgeTarget own, List<String> allow) {

    public static RepoScope of(ForgeTarget own, Recipe recipe) {
        return new RepoScope(own, allowOf(recipe));
    }

    public static List<String> allowOf(Recipe recipe) {
        return recipe.resources().repos().stream()
                .limit(1)
                .flatMap(repo -> repo.allow().stream())
                .toList();
    }

    public static String notAllowedMessage(String repo) {
        return "the recipe does not allow " + repo
                + ": add it to the recipe's resources.repos[0].allow, or to repos.exclude";
    }

    /** Returns the test of whether the recipe permits a repository. It compiles the globs, so reuse it for many names. */
    public Predicate<String> permitted() {
        return Globs.anyOf(allow).or(own.repo()::is);
    }
}
