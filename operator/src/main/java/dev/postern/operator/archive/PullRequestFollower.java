package dev.postern.operator.archive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.postern.client.ForgeAccess;
import dev.postern.client.repos.RepoDirectories;
import dev.postern.common.RunFailure;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the forges what has become of the pull requests in the archive. */
record PullRequestFollower(DeliveryTargets targets, ForgeAccess forges, ArchiveClient archive) {
    private static final Logger LOG = LoggerFactory.getLogger(PullRequestFollower.class);

    /** The pull requests of one group are asked about together. */
    private record Group(String namespace, ForgeTarget owner) {}

    private record Lookup(RunSummary run, Group group, RepoDirectory.PullRequestRef pullRequest) {}

    /** A pull request whose forge cannot be asked counts as open, and is asked about again later. */
    void checkDue(Optional<String> namespace) throws IOException {
        Set<String> seen = new HashSet<>();
        String query = namespace.map(name -> "?namespace=" + name).orElse("");
        List<RunSummary> due = archive.runs("/pull-requests" + query).stream()
                .filter(run -> seen.add(run.namespace() + " " + run.prUrl() + " " + run.repoId()))
                .toList();
        Map<String, RunSummary.PullRequestState> states = new HashMap<>();
        due.stream()
                .flatMap(run -> lookUp(run).stream())
                .collect(groupingBy(Lookup::group))
                .forEach((group, lookups) -> states.putAll(ask(group, lookups)));
        for (RunSummary run : due) {
            archive.post(
                    "/pull-requests",
                    run.withPrState(states.getOrDefault(run.uid(), RunSummary.PullRequestState.OPEN)));
        }
    }

    /** The server and the credential come from the recipe as it is now, so a record cannot make the operator send a key anywhere else. */
    private Optional<Lookup> lookUp(RunSummary run) {
        ForgeTarget target = targets.of(run).orElse(null);
        if (target == null || !target.forge().apiUrl().toString().equals(run.forge())) {
            return Optional.empty();
        }
        Group group = new Group(
                run.namespace(), target.withRepo(RepoName.allOf(target.repo().owner())));
        return RepoDirectory.PullRequestRef.numberIn(requireNonNullElse(run.prUrl(), ""))
                .map(number -> new Lookup(run, group, new RepoDirectory.PullRequestRef(target.repo(), number)));
    }

    /** Returns the states by the uid of each run. */
    private Map<String, RunSummary.PullRequestState> ask(Group group, List<Lookup> lookups) {
        Map<String, RunSummary.PullRequestState> states = new HashMap<>();
        try (RepoDirectories directories =
                new RepoDirectories(forges, group.namespace(), group.owner(), TokenPermissions.READ_PULL_REQUESTS)) {
            var found = directories.statusOf(
                    lookups.stream().map(Lookup::pullRequest).toList());
            lookups.forEach(lookup -> Optional.ofNullable(found.get(lookup.pullRequest()))
                    .filter(status -> lookup.run().repoId().isEmpty()
                            || lookup.run().repoId().equals(status.repositoryId()))
                    .ifPresent(status -> states.put(lookup.run().uid(), status.state())));
        } catch (RunFailure | KubernetesClientException e) {
            LOG.debug(
                    "Could not ask about the pull requests in {}: {}",
                    group.owner().repo(),
                    RunFailure.describe(e));
        }
        return states;
    }
}
