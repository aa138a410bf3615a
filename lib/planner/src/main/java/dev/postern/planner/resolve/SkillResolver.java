package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.definition.Resources;
import dev.postern.crds.definition.SkillSpec;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.SkillSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds where each entry of a recipe's {@code skills} will be in the agent's container. */
final class SkillResolver {
    private SkillResolver() {}

    /** @param clones in the order of the recipe's repos, if they are all valid */
    static List<SkillSource> resolve(Recipe recipe, List<InitPlan.Clone> clones, Problems problems) {
        if (problems.hasAt("resources.repos")) {
            return List.of();
        }
        List<String> names =
                recipe.resources().repos().stream().map(Resources.Repo::name).toList();
        return ListEntry.of("skills", recipe.skills()).stream()
                .flatMap(entry -> problems.attempt(() -> source(entry, names, clones)).stream())
                .toList();
    }

    static List<String> configMaps(Recipe recipe) {
        return recipe.skills().stream()
                .flatMap(skill -> OptionalText.of(skill.configMap()).stream())
                .distinct()
                .toList();
    }

    private static SkillSource source(ListEntry<SkillSpec> entry, List<String> repoNames, List<InitPlan.Clone> clones)
            throws Rejection {
        SkillSpec skill = entry.value();
        Optional<String> configMap = OptionalText.of(skill.configMap());
        Optional<String> repo = OptionalText.of(skill.repo());
        String path = requireNonNullElse(skill.path(), "");
        if (configMap.isPresent() && repo.isEmpty() && path.isEmpty()) {
            return new SkillSource(
                    "the ConfigMap " + configMap.get(),
                    PodPaths.POD.skills(configMap.get()).toString(),
                    "");
        }
        if (configMap.isPresent() || repo.isEmpty()) {
            throw new Rejection(
                    Reason.INVALID_SKILL,
                    entry.field(),
                    entry.field() + " must have either repo and path, or only configMap");
        }
        if (!repoNames.contains(repo.get())) {
            throw new Rejection(
                    Reason.INVALID_SKILL,
                    entry.field() + ".repo",
                    "the skills' repo " + Text.singleLine(repo.get())
                            + " is not the name of an entry of resources.repos: add the repository there, and use its name");
        }
        if (!path.matches("[ -~]*")
                || Path.of(path).isAbsolute()
                || Path.of(path).normalize().startsWith("..")) {
            throw new Rejection(
                    Reason.INVALID_SKILL,
                    entry.field() + ".path",
                    "the path of skills must be in ASCII, relative, and inside its repository");
        }
        return new SkillSource(
                (path.isEmpty() ? "" : "the folder " + path + " of ") + "the repo " + repo.get(),
                PodPaths.POD
                        .workspace()
                        .resolve(clones.get(repoNames.indexOf(repo.get())).path())
                        .toString(),
                Path.of(path).normalize().toString());
    }
}
