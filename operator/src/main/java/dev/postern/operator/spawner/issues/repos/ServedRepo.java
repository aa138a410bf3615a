package dev.postern.operator.spawner.issues.repos;

import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.planner.run.ForgeTarget;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One of a spawner's repositories. It has an entry in the status only while there is something to store. */
record ServedRepo(String id, ForgeTarget target) {

    /** The same after a rename. */
    String key() {
        return target.forge().apiUrl() + " " + id;
    }

    static String keyOf(RepoIssues entry) {
        return entry.repository().apiUrl() + " " + entry.id();
    }

    static long runsOf(RepoIssues entry) {
        return entry.issues().stream().filter(Claim::hasRun).count();
    }

    String name() {
        return target.repo().toString();
    }

    Optional<RepoIssues> storedIn(SpawnerStatus status) {
        return status.repos().stream().filter(this::isOwn).findFirst();
    }

    /** Returns the stored entry, or a new one, with the repository's present name and credential. */
    RepoIssues entryIn(SpawnerStatus status) {
        Optional<RepoIssues> stored = storedIn(status);
        return new RepoIssues(
                id,
                target.toStatus(),
                stored.map(RepoIssues::issues).orElse(List.of()),
                stored.map(RepoIssues::commands)
                        .filter(_ -> status.commands() != null)
                        .orElse(status.commands()));
    }

    SpawnerStatus withEntry(SpawnerStatus status, RepoIssues entry) {
        return status.withRepos(
                storedIn(status).isPresent()
                        ? status.repos().stream()
                                .map(other -> isOwn(other) ? entry : other)
                                .toList()
                        : Stream.concat(status.repos().stream(), Stream.of(entry))
                                .toList());
    }

    SpawnerStatus withoutEntry(SpawnerStatus status) {
        return status.withRepos(
                status.repos().stream().filter(entry -> !isOwn(entry)).toList());
    }

    private boolean isOwn(RepoIssues entry) {
        return entry.id().equals(id)
                && entry.repository().apiUrl().equals(target.forge().apiUrl().toString());
    }
}
