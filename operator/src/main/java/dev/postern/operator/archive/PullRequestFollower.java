package dev.postern.operator.archive;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.forge.Forge;
import dev.postern.operator.cache.InformerStore;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.archive.RunSummary;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the forges what has become of the pull requests in the archive. */
record PullRequestFollower(
        KubernetesClient client,
        OperatorConfig config,
        ForgeAccess forges,
        InformerStore<AgentSpawner> spawners,
        ArchiveClient archive) {
    private static final Logger LOG = LoggerFactory.getLogger(PullRequestFollower.class);
    private static final Pattern NUMBER = Pattern.compile("/(\\d{1,18})$");

    /** A pull request whose forge cannot be asked counts as open, and is asked about again later. */
    void checkDue(Optional<String> namespace) throws IOException {
        Set<String> checked = new HashSet<>();
        for (RunSummary run : archive.runs(
                "/pull-requests" + namespace.map(name -> "?namespace=" + name).orElse(""))) {
            if (checked.add(run.namespace() + " " + run.prUrl() + " " + run.repoId())) {
                archive.post("/pull-requests", run.withPrState(stateOf(run).orElse(RunSummary.PullRequestState.OPEN)));
            }
        }
    }

    /** The server and the credential come from the recipe as it is now, so a record cannot make the operator send a key anywhere else. */
    private Optional<RunSummary.PullRequestState> stateOf(RunSummary run) {
        Matcher number = NUMBER.matcher(requireNonNullElse(run.prUrl(), ""));
        try {
            RecipeLookup recipes =
                    new RecipeLookup(new ClusterCatalog(client, run.namespace()), config, run.namespace());
            Optional<ForgeTarget> target = recipes.planner()
                    .beside(spawners.inNamespace(run.namespace()))
                    .deliveryTarget(recipes.resolve(AgentSpec.of(recipes.catalog()
                                    .stationRefsFor(run.recipe())
                                    .getFirst())
                            .withTargetRepo(run.repo())))
                    .filter(found -> found.forge().apiUrl().toString().equals(run.forge()));
            return target.isEmpty() || !number.find()
                    ? Optional.empty()
                    : forges.statusOf(run.namespace(), target.get(), Long.parseLong(number.group(1)))
                            .filter(status ->
                                    run.repoId().isEmpty() || run.repoId().equals(status.repositoryId()))
                            .map(Forge.PullRequestStatus::state);
        } catch (RunFailure | Rejection | KubernetesClientException e) {
            LOG.debug("Could not find out what became of {}: {}", run.prUrl(), RunFailure.describe(e));
            return Optional.empty();
        }
    }
}
