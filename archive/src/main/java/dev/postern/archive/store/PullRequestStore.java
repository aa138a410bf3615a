package dev.postern.archive.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.protocol.archive.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the operator which pull requests to ask the forge about, and stores the answers. */
public record PullRequestStore(Database database, InstantSource clock) {
    private static final Duration MAX_INTERVAL = Duration.ofHours(12);
    private static final Duration MAX_AGE = Duration.ofDays(180);

    /** @param namespace null for all */
    public List<RunSummary> due(@Nullable String namespace, int limit) {
        return database.read(handle -> handle.createQuery(
                        "SELECT * FROM run WHERE pr_check_at <= :now AND namespace = COALESCE(:namespace, namespace) ORDER BY pr_check_at LIMIT :limit")
                .bind("now", clock.instant().getEpochSecond())
                .bind("namespace", namespace)
                .bind("limit", limit)
                .map(RunRows::summary)
                .list());
    }

    /** Applies this run's {@code prState} to every run of that pull request. One that is still open is asked about less often as it ages. */
    public void update(RunSummary run) {
        Duration age =
                Duration.between(Instant.parse(requireNonNullElse(run.endedAt(), run.createdAt())), clock.instant());
        RunSummary.PullRequestState state = requireNonNull(run.prState());
        Long next = state == RunSummary.PullRequestState.OPEN && age.compareTo(MAX_AGE) < 0
                ? (Long) (clock.instant().getEpochSecond()
                        + Math.clamp(
                                age.toSeconds() / 2,
                                RunWriter.FIRST_PULL_REQUEST_CHECK.toSeconds(),
                                MAX_INTERVAL.toSeconds()))
                : null;
        database.write(handle -> handle.createUpdate("""
          UPDATE run SET pr_state = :state, pr_check_at = :next
          WHERE pr_url = :url AND namespace = :namespace AND (uid = :uid OR (repo_id = :repo_id AND pr_state <> 'Merged'))
          """)
                .bind("state", RunRows.nameOf(state))
                .bind("next", next)
                .bind("url", run.prUrl())
                .bind("namespace", run.namespace())
                .bind("uid", run.uid())
                .bind("repo_id", run.repoId())
                .execute());
    }
}
