package dev.postern.operator.spawner;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.RecipeLookup;
import dev.postern.client.repos.RepoDirectories;
import dev.postern.crds.agent.Agent;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.request.RunRequest;
import java.time.Duration;
import java.util.stream.Stream;

/** Resolves a spawner's recipe as it would be for one of its Agents. Each method asks the API server. */
public record SpawnerRecipe(TriggerContext context, SpawnerStore store) {

    /** A change of the recipe does not cause a reconcile, so one that is missing or invalid is checked periodically. */
    public static final Duration RECHECK = Duration.ofSeconds(5);

    public RunRequest resolve(Agent sample) throws Rejection {
        return new RecipeLookup(new ClusterCatalog(context.client(), namespace()), context.config(), namespace())
                .resolve(sample);
    }

    public Planner planner() {
        return new Planner(context.config().pods())
                .beside(Stream.concat(
                        Stream.of(store.spawner()),
                        store.cachedOtherSpawners()
                                .filter(other ->
                                        namespace().equals(other.getMetadata().getNamespace()))));
    }

    public RepoDirectories directories(RepoScope scope, TokenPermissions permissions) {
        return new RepoDirectories(context.forges(), namespace(), scope.own(), permissions);
    }

    private String namespace() {
        return store.spawner().getMetadata().getNamespace();
    }
}
