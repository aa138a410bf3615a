package dev.postern.operator.spawner.issues.repos;

import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.forge.RepoDirectory;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.Watermark;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** After a poll, leaves only those entries in {@code status.repos} that say something, each with its repository's present name. */
record StatusEntries(SpawnerStore store, RepoScanner scanner, PollOrder.Result polled) {

    /** The status must fit into one object, even if the forge answers for no repository. */
    private static final int MAX_ENTRIES = 1000;

    /** For a spawner that takes no commands. */
    void removeEmpty() {
        store.updateStatus(status -> withoutIdle(status, _ -> true));
    }

    /**
     * Moves the time before which all commands have been read. A repository with unread comments gets an entry in the same write, which keeps
     * the earlier time for it.
     *
     * @param beforeScan the entries from before the latest scan, which cannot know of a command that was handled later
     */
    void advanceCommands(Instant since, List<RepoIssues> beforeScan, Watermark watermark, Instant now) {
        Predicate<ServedRepo> isQuiet = repo -> scanner.activityOf(repo)
                .filter(activity -> activity.updated().isBefore(since))
                .isPresent();
        Instant next = watermark.next(
                since,
                active().flatMap(repo -> scanner.activityOf(repo).stream())
                        .map(RepoDirectory.IssueActivity::updated)
                        .filter(time -> !time.isBefore(since)),
                now);
        store.updateStatus(before -> {
            SpawnerStatus status = withoutIdle(
                    before,
                    repo -> isQuiet.test(repo)
                            && repo.storedIn(before)
                                    .filter(beforeScan::contains)
                                    .isPresent());
            List<ServedRepo> unread = active().filter(repo -> !isRead(repo)
                            && !isQuiet.test(repo)
                            && repo.storedIn(before).isEmpty())
                    .toList();
            if (next.equals(since) || status.repos().size() + unread.size() > MAX_ENTRIES) {
                return status;
            }
            for (ServedRepo repo : unread) {
                status = repo.withEntry(status, repo.entryIn(before));
            }
            return status.withCommands(new SpawnerStatus.Commands(next.toString(), List.of()));
        });
    }

    private SpawnerStatus withoutIdle(SpawnerStatus before, Predicate<ServedRepo> hasNoUnreadComment) {
        SpawnerStatus status = before;
        for (ServedRepo repo :
                active().filter(repo -> repo.storedIn(before).isPresent()).toList()) {
            RepoIssues entry = repo.entryIn(before);
            status = entry.issues().isEmpty() && isRead(repo) && hasNoUnreadComment.test(repo)
                    ? repo.withoutEntry(status)
                    : repo.withEntry(status, entry);
        }
        return status;
    }

    private boolean isRead(ServedRepo repo) {
        return polled.succeeded().contains(repo.key());
    }

    private Stream<ServedRepo> active() {
        return scanner.served().stream().filter(repo -> polled.active().contains(repo.key()));
    }
}
