package dev.postern.archive.store;

import dev.postern.protocol.archive.RunRecord;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Removes the records that are too old. If the rest is too large, it removes the oldest logs, then the oldest kept work, and only then
 * whole records, which are small and hold the costs. It leaves the runs in progress alone, and held work with its record.
 */
public record Retention(Database database, Duration maxAge, long maxBytes, InstantSource clock) {
    /** A run's row and its entries in the indexes. */
    private static final int ROW_BYTES = 1024;

    private static final int BATCH = 100;
    private static final Duration MAX_UPLOAD_TIME = Duration.ofMinutes(10);

    private record Entry(String uid, String name, long bytes) {}

    public void apply() {
        long now = clock.instant().getEpochSecond();
        database.write(handle -> handle.execute("DELETE FROM token WHERE expires_at <= ?", now));
        removeAbandonedUploads(now - MAX_UPLOAD_TIME.toSeconds());
        free(Long.MAX_VALUE, () -> oldestRuns(now - maxAge.toSeconds()), this::removeRun);
        long excess = usedBytes() - maxBytes;
        excess = free(excess, () -> oldestParts("<>"), this::removePart);
        excess = free(excess, () -> oldestParts("="), this::removePart);
        free(excess, () -> oldestRuns(Long.MAX_VALUE), this::removeRun);
    }

    private long usedBytes() {
        return database.read(handle -> handle.select(
                        "SELECT (SELECT COALESCE(SUM(bytes + ?), 0) FROM run) + (SELECT COALESCE(SUM(bytes), 0) FROM part)",
                        ROW_BYTES)
                .mapTo(Long.class)
                .one());
    }

    /** Returns how much is still to be freed. */
    private static long free(long bytes, Supplier<List<Entry>> oldest, Consumer<Entry> remove) {
        long left = bytes;
        while (left > 0) {
            List<Entry> batch = oldest.get();
            if (batch.isEmpty()) {
                break;
            }
            for (Iterator<Entry> entries = batch.iterator(); left > 0 && entries.hasNext(); ) {
                Entry entry = entries.next();
                remove.accept(entry);
                left -= entry.bytes();
            }
        }
        return left;
    }

    private List<Entry> oldestRuns(long before) {
        return entries(
                "SELECT uid, name, bytes + ? AS bytes FROM run WHERE created_at < ? AND closed = 1 AND held = 0 ORDER BY created_at LIMIT ?",
                ROW_BYTES,
                before,
                BATCH);
    }

    /** @param comparison of the part's name with that of kept work */
    private List<Entry> oldestParts(String comparison) {
        return entries(
                "SELECT uid, part.name, part.bytes FROM part JOIN run ON uid = run_uid WHERE closed = 1 AND (held = 0 OR part.name NOT IN (?, ?)) AND part.name "
                        + comparison + " ? ORDER BY part.created_at LIMIT ?",
                RunRecord.Part.WORK,
                RunRecord.Part.DIFF,
                RunRecord.Part.WORK,
                BATCH);
    }

    private void removeAbandonedUploads(long endedBefore) {
        for (Entry part : entries(
                "SELECT uid, part.name, part.bytes FROM part JOIN run ON uid = run_uid WHERE pending_upload IS NOT NULL AND closed = 1 AND ended_at < ?",
                endedBefore)) {
            database.write(handle -> {
                handle.execute(
                        "UPDATE part SET pending_upload = NULL WHERE run_uid = ? AND name = ?",
                        part.uid(),
                        part.name());
                return PartStore.deleteUnusedChunks(handle, part.uid(), part.name());
            });
        }
    }

    private List<Entry> entries(String sql, Object... values) {
        return database.read(handle -> handle.select(sql, values)
                .map((row, _) -> new Entry(row.getString("uid"), row.getString("name"), row.getLong("bytes")))
                .list());
    }

    private void removeRun(Entry run) {
        database.write(handle -> handle.execute("DELETE FROM run WHERE uid = ?", run.uid()));
    }

    private void removePart(Entry part) {
        String what = switch (part.name()) {
            case RunRecord.Part.WORK -> "the kept work";
            case RunRecord.Part.DIFF -> "the diff";
            default -> "the log of the container " + part.name();
        };
        database.write(handle ->
                handle.execute("DELETE FROM part WHERE run_uid = ? AND name = ?", part.uid(), part.name()) == 0
                        ? 0
                        : handle.execute(
                                "UPDATE run SET missing = missing || ? WHERE uid = ?",
                                what + ", which was removed to stay within the archive's size\n",
                                part.uid()));
    }
}
