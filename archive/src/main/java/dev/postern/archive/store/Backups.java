package dev.postern.archive.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** A backup is a SQLite database, whichever kind it was taken from. Restoring one into PostgreSQL therefore moves the archive there. */
public final class Backups {
    private static final byte[] SIGNATURE = "SQLite format 3\0".getBytes(UTF_8);

    /** The tables to copy, each with the column that names its run, in an order that satisfies the foreign keys. Tokens are left out. */
    private static final List<Map.Entry<String, String>> TABLES = List.of(
            Map.entry("run", "uid"),
            Map.entry("document", "run_uid"),
            Map.entry("run_repo", "run_uid"),
            Map.entry("part", "run_uid"),
            Map.entry("chunk", "run_uid"));

    private static final int HEADER_BYTES = 100;
    private static final int PAGE_SIZE_AT = 16;
    private static final int PAGE_COUNT_AT = 28;

    private static final int RUNS_PER_TRANSACTION = 100;
    private static final long BYTES_PER_TRANSACTION = 16 << 20;
    private static final String SELECT_RUNS = """
        SELECT uid, closed, closed = 1 AND launch IS NOT NULL AS is_whole, (SELECT SUM(part.bytes) FROM part WHERE part.run_uid = uid) AS part_bytes
        FROM run JOIN document ON run_uid = uid WHERE\s""";

    private Backups() {}

    /** Returns the number of runs. */
    public static long write(Database source, Path file) {
        try (Database backup = Database.sqlite(file)) {
            return copy(source, backup);
        }
    }

    /** Adds the runs that the target lacks, and returns their number. It migrates the file if an earlier release wrote it. */
    public static long restore(Path file, Database target) throws RunFailure, IOException {
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
            if (header.limit() < HEADER_BYTES
                    || !header.slice(0, SIGNATURE.length).equals(ByteBuffer.wrap(SIGNATURE))) {
                throw new RunFailure(
                        "the input is not a backup of the archive. Pass the file on stdin, with kubectl exec --stdin and without --tty");
            }
            long expected = Short.toUnsignedLong(header.getShort(PAGE_SIZE_AT))
                    * Integer.toUnsignedLong(header.getInt(PAGE_COUNT_AT));
            if (Files.size(file) < expected) {
                throw new RunFailure("the backup is damaged, so nothing was restored: only " + Files.size(file)
                        + " of its " + expected + " bytes arrived");
            }
        }
        try (Database backup = Database.sqlite(file)) {
            String integrity = backup.read(handle -> handle.createQuery("PRAGMA quick_check(1)")
                    .mapTo(String.class)
                    .one());
            if (!integrity.equals("ok")) {
                throw new RunFailure("the backup is damaged, so nothing was restored: " + integrity);
            }
            return copy(backup, target);
        }
    }

    /** @param isWhole whether the record is closed and has its prompt; a record that was rebuilt from an old Agent has no prompt */
    private record Run(String uid, boolean closed, boolean isWhole, long bytes) {}

    /** Each run is copied whole or not at all, so a copy that was interrupted can be repeated. */
    private static long copy(Database source, Database target) {
        AtomicLong copied = new AtomicLong();
        source.readSnapshot(from -> {
            for (List<Run> runs = runsAfter(from, "");
                    !runs.isEmpty();
                    runs = runsAfter(from, runs.getLast().uid())) {
                List<Run> lacking = lackingIn(target, runs);
                // The server must not wait long for its turn to write.
                int atOnce =
                        lacking.stream().mapToLong(Run::bytes).sum() > BYTES_PER_TRANSACTION ? 1 : RUNS_PER_TRANSACTION;
                lacking.stream()
                        .map(Run::uid)
                        .gather(Gatherers.windowFixed(atOnce))
                        .forEach(uids -> copied.addAndGet(target.write(to -> replace(uids, from, to))));
            }
        });
        return copied.get();
    }

    private static List<Run> runsAfter(Handle from, String uid) {
        return runs(from.select(SELECT_RUNS + "uid > ? ORDER BY uid LIMIT ?", uid, RUNS_PER_TRANSACTION));
    }

    private static List<Run> runs(Query query) {
        return query.map((row, _) -> new Run(
                        row.getString("uid"),
                        row.getInt("closed") == 1,
                        row.getBoolean("is_whole"),
                        row.getLong("part_bytes")))
                .list();
    }

    private static List<Run> lackingIn(Database target, List<Run> runs) {
        Map<String, Run> present = target
                .read(to -> runs(to.createQuery(SELECT_RUNS + "uid IN (<uids>)")
                        .bindList("uids", runs.stream().map(Run::uid).toList())))
                .stream()
                .collect(toMap(Run::uid, run -> run));
        return runs.stream()
                .filter(run -> Optional.ofNullable(present.get(run.uid()))
                        .map(other -> run.isWhole() && other.closed() && !other.isWhole())
                        .orElse(true))
                .toList();
    }

    private static int replace(List<String> uids, Handle from, Handle to) {
        to.createUpdate("DELETE FROM run WHERE uid IN (<uids>)")
                .bindList("uids", uids)
                .execute();
        TABLES.forEach(table -> from.createQuery(
                        "SELECT * FROM %s WHERE %s IN (<uids>)".formatted(table.getKey(), table.getValue()))
                .bindList("uids", uids)
                .setFetchSize(8)
                .mapToMap()
                .forEach(row -> insert(to, table.getKey(), row)));
        return uids.size();
    }

    private static void insert(Handle to, String table, Map<String, Object> row) {
        row.values().removeIf(Objects::isNull);
        to.createUpdate("INSERT INTO %s (%s) VALUES (:%s)"
                        .formatted(table, String.join(", ", row.keySet()), String.join(", :", row.keySet())))
                .bindMap(row)
                .execute();
    }
}
