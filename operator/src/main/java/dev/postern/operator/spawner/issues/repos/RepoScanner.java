package dev.postern.operator.spawner.issues.repos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.postern.client.repos.RepoDirectories;
import dev.postern.client.repos.RepoSelector;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.crds.RepoSelection;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.RepoDirectory.IssueActivity;
import dev.postern.forge.http.TransientFailure;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.remote.RepoName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Knows a spawner's repositories, and which of them have something to poll for. An idle repository thus costs a hundredth of a request. */
final class RepoScanner implements AutoCloseable {

    private static final Duration PER_LISTING_REQUEST = Duration.ofMinutes(1);

    /** This keeps the scans below 400 of the 5,000 points that GitHub's GraphQL API allows in an hour. */
    private static final Duration PER_POINT = Duration.ofSeconds(9);

    private final RepoDirectories directories;
    private final ForgeTarget recipe;
    private final Clock clock;
    private @Nullable SelectedRepos selection;
    private @Nullable Rejection tooMany;
    private @Nullable RunFailure scanFailure;
    private List<ServedRepo> served = List.of();
    private Map<RepoName, IssueActivity> activity = Map.of();
    private Instant nextListing = Instant.MIN;
    private Instant nextScan = Instant.MIN;

    RepoScanner(RepoDirectories directories, ForgeTarget recipe, Clock clock) {
        this.directories = directories;
        this.recipe = recipe;
        this.clock = clock;
    }

    SelectedRepos selection() {
        return requireNonNull(selection);
    }

    List<ServedRepo> served() {
        return served;
    }

    /** Returns empty if the forge gave no answer for the repository. */
    Optional<IssueActivity> activityOf(ServedRepo repo) {
        return Optional.ofNullable(activity.get(repo.target().repo()));
    }

    /** Returns whether it has listed the repositories again. */
    boolean listIfDue(RepoScope scope, RepoSelection wanted, Duration interval) throws RunFailure, Rejection {
        Instant now = clock.instant();
        if (now.isBefore(nextListing)) {
            if (tooMany != null) {
                throw tooMany;
            }
            return false;
        }
        SelectedRepos listed;
        try {
            listed = RepoSelector.select(directories, scope, wanted);
        } catch (Rejection rejection) {
            tooMany = rejection;
            nextListing = now.plus(RepoSelector.RECHECK_SIZE);
            throw rejection;
        }
        tooMany = null;
        selection = listed;
        served = listed.usable().stream()
                .filter(SelectedRepos.Repo::hasIssues)
                .map(repo -> new ServedRepo(repo.id(), recipe.withRepo(repo.name())))
                .toList();
        nextListing =
                now.plus(Collections.max(List.of(interval, PER_LISTING_REQUEST.multipliedBy(listed.requests() - 1L))));
        return true;
    }

    /**
     * Returns whether it has scanned.
     *
     * @param since null if only the label is of interest
     */
    boolean scanIfAllowed(String label, @Nullable Instant since) throws RunFailure {
        Instant now = clock.instant();
        if (now.isBefore(nextScan)) {
            if (scanFailure != null) {
                throw scanFailure;
            }
            return false;
        }
        List<RepoName> names = served.stream().map(repo -> repo.target().repo()).toList();

        long batches = names.stream().collect(groupingBy(RepoName::owner, counting())).values().stream()
                .mapToLong(count -> Math.ceilDiv(count, RepoDirectory.BATCH))
                .sum();
        nextScan = recipe.hasRateLimits() ? now.plus(PER_POINT.multipliedBy(batches * (since == null ? 1 : 3))) : now;
        scanFailure = null;
        try {
            activity = directories.issueActivity(names, label, since);
        } catch (RunFailure e) {
            // A scan that fails at its end has cost as much as any other.
            scanFailure = e instanceof TransientFailure ? new TransientFailure(e.explanation(), Duration.ZERO) : e;
            throw e;
        }
        return true;
    }

    Duration untilNextScan() {
        return Duration.between(clock.instant(), nextScan);
    }

    @Override
    public void close() {
        directories.close();
    }
}
