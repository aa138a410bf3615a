package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the claim and the spawner that a command is for. Of the spawners on one repository, the one that has the issue takes its commands.
 * Otherwise the oldest does.
 *
 * @param number of the issue or the pull request on which the command was written
 * @param pullRequest empty unless that is an open pull request
 */
record CommandRouting(SpawnerStore store, long number, Optional<OpenPullRequest> pullRequest) {
    /** @param status what it has in this repository */
    private record OtherSpawner(AgentSpawner spawner, SpawnerStatus status) {
        boolean takesCommands() {
            return status.commands() != null;
        }
    }

    Optional<Claim> ownClaim() {
        return claimIn(store.status());
    }

    boolean isForAnotherSpawner() {
        return ownClaim().isEmpty()
                && (otherHolder().filter(OtherSpawner::takesCommands).isPresent() || anOlderSpawnerTakesCommands());
    }

    /** Returns the name of the spawner that has the issue, unless this one has it. */
    Optional<String> nameOfOtherHolder() {
        return ownClaim().isPresent()
                ? Optional.empty()
                : otherHolder().map(other -> other.spawner().getMetadata().getName());
    }

    private Optional<OtherSpawner> otherHolder() {
        return otherSpawners()
                .filter(other -> claimIn(other.status()).isPresent())
                .findFirst();
    }

    /** A run that has only just opened its pull request has not reported the number yet. */
    private Optional<Claim> claimIn(SpawnerStatus status) {
        Optional<String> branch = pullRequest.filter(open -> !open.fromFork()).map(OpenPullRequest::headBranch);
        return status.issues().stream()
                .filter(claim -> claim.number() == number
                        || claim.pullRequest() == number
                        || (claim.pullRequest() == 0
                                && branch.equals(Optional.of(requireNonNullElse(
                                        claim.branch(), AgentSource.Issue.defaultBranchOf(claim.number()))))))
                .findFirst();
    }

    private Stream<OtherSpawner> otherSpawners() {
        SpawnerStatus.Repository repository = store.status().repository();
        return store.cachedOtherSpawners()
                .filter(other -> other.getStatus() != null)
                .flatMap(other -> Optional.ofNullable(repository)
                        .flatMap(other.getStatus()::in)
                        .map(status -> new OtherSpawner(other, status))
                        .stream());
    }

    private boolean anOlderSpawnerTakesCommands() {
        Comparator<AgentSpawner> byAge = Comparator.<AgentSpawner, Instant>comparing(Timestamps::created)
                .thenComparing(Cache::metaNamespaceKeyFunc);
        return otherSpawners()
                .anyMatch(other -> other.takesCommands() && byAge.compare(other.spawner(), store.spawner()) < 0);
    }
}
