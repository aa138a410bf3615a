package dev.postern.archive.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.StoredWork;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The logs and the kept work. They are stored in chunks, so that neither memory nor a transaction grows with their size. */
public record PartStore(Database database, InstantSource clock) {
    private static final int CHUNK_BYTES = 256 << 10;

    /** What a token lets a container of a run do. */
    public record Grant(
            String runUid, String container, @Nullable String readsRun) {}

    /** The part has been replaced or removed while it was being transferred. */
    public static final class Superseded extends IOException {
        private Superseded() {
            super("another upload has taken the place of this one, or the record has been removed");
        }
    }

    /** A token that reads is good only within its run's own namespace. */
    public Optional<Grant> grantOf(String token) {
        return database.read(handle -> handle.select(
                        """
          SELECT run_uid, container, reads_run FROM token JOIN run ON uid = run_uid
          WHERE hash = ? AND (expires_at IS NULL OR expires_at > ?)
            AND (reads_run IS NULL OR EXISTS (SELECT 1 FROM run source WHERE source.uid = reads_run AND source.namespace_uid = run.namespace_uid))
          """, Text.sha256(token.getBytes(UTF_8)), clock.instant().getEpochSecond())
                .map((row, _) ->
                        new Grant(row.getString("run_uid"), row.getString("container"), row.getString("reads_run")))
                .findOne());
    }

    /**
     * Appends to a log if its length equals the offset. Returns the log's length afterwards, from which the sender continues.
     *
     * @param last whether the log ends here
     */
    public long append(String uid, String name, long offset, byte[] bytes, boolean last) {
        return database.write(handle -> {
            create(handle, uid, name);
            long end = offset + bytes.length;
            int extended = handle.execute(
                    "UPDATE part SET bytes = ?, complete = ? WHERE run_uid = ? AND name = ? AND bytes = ? AND complete = 0",
                    end,
                    last ? 1 : 0,
                    uid,
                    name,
                    offset);
            if (extended > 0 && bytes.length > 0) {
                handle.execute(
                        "INSERT INTO chunk SELECT run_uid, name, upload, ?, ?, ? FROM part WHERE run_uid = ? AND name = ?",
                        offset,
                        end,
                        bytes,
                        uid,
                        name);
            }
            return handle.select("SELECT bytes FROM part WHERE run_uid = ? AND name = ?", uid, name)
                    .mapTo(Long.class)
                    .one();
        });
    }

    /**
     * The earlier content stays until all of the new one has arrived. A part has one upload in progress, so it never takes more than twice its limit.
     *
     * @param work null for a log or a diff
     */
    public void replace(String uid, String name, InputStream content, boolean complete, @Nullable StoredWork work)
            throws IOException {
        String upload = UUID.randomUUID().toString();
        database.write(handle -> {
            create(handle, uid, name);
            handle.execute("UPDATE part SET pending_upload = ? WHERE run_uid = ? AND name = ?", upload, uid, name);
            return deleteUnusedChunks(handle, uid, name);
        });
        long bytes = 0;
        for (byte[] chunk = content.readNBytes(CHUNK_BYTES);
                chunk.length > 0;
                chunk = content.readNBytes(CHUNK_BYTES)) {
            addPending(uid, name, upload, bytes, chunk);
            bytes += chunk.length;
        }
        long total = bytes;
        requireCurrent(database.write(handle -> {
            int changed = handle.createUpdate("""
            UPDATE part SET upload = pending_upload, pending_upload = NULL, bytes = :bytes, complete = :complete, description = :description
            WHERE run_uid = :uid AND name = :name AND pending_upload = :upload
            """)
                    .bindMap(Map.of(
                            "uid", uid, "name", name, "upload", upload, "bytes", total, "complete", complete ? 1 : 0))
                    .bind("description", work == null ? null : Json.write(work))
                    .execute();
            deleteUnusedChunks(handle, uid, name);
            return changed;
        }));
    }

    private void addPending(String uid, String name, String upload, long start, byte[] chunk) throws Superseded {
        requireCurrent(database.write(handle -> handle.execute(
                "INSERT INTO chunk SELECT run_uid, name, pending_upload, ?, ?, ? FROM part WHERE run_uid = ? AND name = ? AND pending_upload = ?",
                start,
                start + chunk.length,
                chunk,
                uid,
                name,
                upload)));
    }

    private static void requireCurrent(int changedRows) throws Superseded {
        if (changedRows == 0) {
            throw new Superseded();
        }
    }

    private void create(Handle handle, String uid, String name) {
        handle.execute(
                "INSERT INTO part (run_uid, name, created_at, upload) SELECT uid, ?, ?, '' FROM run WHERE uid = ? ON CONFLICT DO NOTHING",
                name,
                clock.instant().getEpochSecond(),
                uid);
    }

    static int deleteUnusedChunks(Handle handle, String uid, String name) {
        return handle.execute("""
          DELETE FROM chunk WHERE run_uid = ? AND name = ? AND NOT EXISTS (
              SELECT 1 FROM part WHERE part.run_uid = chunk.run_uid AND part.name = chunk.name AND chunk.upload IN (part.upload, part.pending_upload))
          """, uid, name);
    }

    /** The content of a part at one moment. */
    public record Content(String uid, String name, String upload, long bytes) {
        public Content upTo(long end) {
            return new Content(uid, name, upload, Math.clamp(end, 0, bytes));
        }
    }

    public Optional<Content> find(String uid, String name) {
        return database.read(handle -> handle.select(
                        "SELECT upload, bytes FROM part WHERE run_uid = ? AND name = ?", uid, Text.visible(name))
                .map((row, _) -> new Content(uid, name, row.getString("upload"), row.getLong("bytes")))
                .findOne());
    }

    public Optional<StoredWork> work(String uid) {
        return database.read(handle -> work(handle, uid));
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Chunk(long start, byte[] data) {}

    /** It holds no connection while it waits for a slow reader. */
    public void copy(Content content, long from, long to, OutputStream out) throws IOException {
        for (long position = from; position < to; ) {
            long after = position;
            List<Chunk> chunks = database.read(handle -> handle.select(
                            "SELECT start_at, data FROM chunk WHERE run_uid = ? AND name = ? AND upload = ? AND end_at > ? AND end_at <= ? AND start_at < ? ORDER BY end_at",
                            content.uid(),
                            content.name(),
                            content.upload(),
                            after,
                            after + ArchiveAccess.MAX_APPEND_BYTES,
                            to)
                    .map((row, _) -> new Chunk(row.getLong("start_at"), row.getBytes("data")))
                    .list());
            requireCurrent(chunks.size());
            for (Chunk chunk : chunks) {
                long end = Math.min(to, chunk.start() + chunk.data().length);
                if (position < end) {
                    out.write(chunk.data(), (int) (position - chunk.start()), (int) (end - position));
                    position = end;
                }
            }
        }
    }

    static List<RunRecord.Part> list(Handle handle, String uid) {
        return handle.select(
                        "SELECT name, bytes, complete FROM part WHERE run_uid = ? AND (bytes > 0 OR complete = 1) ORDER BY name",
                        uid)
                .map((row, _) ->
                        new RunRecord.Part(row.getString("name"), row.getLong("bytes"), row.getInt("complete") == 1))
                .list();
    }

    static Optional<StoredWork> work(Handle handle, String uid) {
        return handle.select("SELECT description FROM part WHERE run_uid = ? AND description IS NOT NULL", uid)
                .mapTo(String.class)
                .findOne()
                .flatMap(json -> Json.parse(json, StoredWork.class));
    }
}
