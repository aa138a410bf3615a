package dev.postern.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.run.ForgeTarget;
import java.util.List;
import java.util.Optional;

/** Checks that the credential can list the repositories of a spawner or a campaign. */
record SelectionChecks(RecipeLookup recipes, RepositoryAccess access, CheckResults results) {

    private static final int MAX_PROBLEMS = 10;

    /**
     * Returns the first repository that can have a run.
     *
     * @param subject such as "the campaign node-24"
     */
    Optional<ForgeTarget> run(String subject, AgentSpec sample, RepoSelection selection) {
        record Listed(RepoScope scope, SelectedRepos repos) {}
        return results.checkAndGet(subject + " can list its repositories", () -> {
                    RepoScope scope = recipes.planner().scope(recipes.resolve(sample), selection);
                    SelectedRepos repos = access.select(scope, selection);
                    Optional<SelectedRepos.Obstacle> obstacle = repos.obstacleToAll();
                    if (obstacle.isPresent()) {
                        throw new RunFailure(obstacle.get().message());
                    }
                    return new Listed(scope, repos);
                })
                .map(listed -> {
                    results.check(
                            subject + " can serve all " + listed.repos().all().size() + " of them",
                            () -> warnOf(listed.repos().obstacles()));
                    return listed.scope()
                            .own()
                            .withRepo(listed.repos().usable().getFirst().name());
                });
    }

    private static void warnOf(List<String> problems) throws RunFailure {
        if (!problems.isEmpty()) {
            throw CheckResults.Inconclusive.warning(problems.stream()
                            .limit(MAX_PROBLEMS)
                            .collect(joining("\n"))
                    + (problems.size() > MAX_PROBLEMS ? "\nand " + (problems.size() - MAX_PROBLEMS) + " more" : ""));
        }
    }
}
