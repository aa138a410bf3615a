package dev.postern.planner.resolve;

import dev.postern.crds.definition.Recipe;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedNetwork;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.RunModels;
import dev.postern.protocol.plan.InitPlan;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Merges a recipe with its Station and the chart. A value that cannot be read is reported, and left out of the result. */
public final class RecipeResolver {
    private RecipeResolver() {}

    public static ResolvedRecipe resolve(
            Recipe recipe, ResolvedStation station, PodSettings settings, RunOptions options, Problems problems) {
        RunModels models = ModelResolver.resolve(recipe, station.agent(), options.model(), problems);
        Optional<URI> namedApi = DeliveryResolver.namedApi(recipe, problems);
        List<InitPlan.Clone> repos = new RepoResolver(namedApi.orElse(null), options, problems)
                .resolve(recipe.resources().repos());
        ResolvedNetwork network = NetworkResolver.resolve(recipe, repos, settings.egress(), problems);
        ResolvedAgent agent = new ResolvedAgent(
                models,
                CliResolver.resolve(recipe, models.ofRun().choice(), network, options.forIssue(), problems),
                EnvironmentResolver.resolve(recipe, station.agent(), models),
                OutputResolver.resolve(recipe.output(), problems),
                // Without a shell, nothing in the agent's container runs the repository's code.
                StepResolver.setup(recipe, station)
                        .filter(_ -> recipe.hasShell())
                        .orElse(null),
                SkillResolver.resolve(recipe, repos, problems),
                SkillResolver.configMaps(recipe));
        DeliverySettings delivery = DeliveryResolver.settings(
                        recipe, station, models.ofRun().choice(), repos, namedApi, problems)
                .orElse(null);
        return new ResolvedRecipe(
                settings,
                station,
                agent,
                network,
                options.redelivery()
                        ? null
                        : GatewayModelResolver.resolve(recipe, agent, network, settings.costs())
                                .orElse(null),
                // A redelivery that runs no checks needs only the repository that it pushes to.
                options.redelivery() && recipe.verify() == null
                        ? repos.stream().limit(1).toList()
                        : repos,
                RepoResolver.secretKeys(recipe.resources().repos()),
                new SinkResolver(station, repos, problems)
                        .resolve(recipe.output().sinks()),
                delivery);
    }
}
