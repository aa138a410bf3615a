package dev.postern.archive.store;

import dev.postern.forge.ForgeUser;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The sessions of those who have signed in with the forge. They are in the database, so they outlast a restart and work on every replica. */
public record SessionStore(Database database, InstantSource clock) {

    public void create(String id, Instant expiry, List<ForgeUser.WritableRepo> repos) {
        database.write(handle -> {
            handle.execute("DELETE FROM session WHERE expires_at <= ?", now());
            handle.execute(
                    "INSERT INTO session (id, checked_at, expires_at) VALUES (?, 0, ?)", id, expiry.getEpochSecond());
            return replaceRepos(handle, id, repos);
        });
    }

    /** Returns when the forge was last asked; empty if the session has ended. */
    public Optional<Instant> checkedAt(String id) {
        return database.read(handle -> handle.select(
                                "SELECT checked_at FROM session WHERE id = ? AND expires_at > ?", id, now())
                        .mapTo(Long.class)
                        .findOne())
                .map(Instant::ofEpochSecond);
    }

    public void update(String id, List<ForgeUser.WritableRepo> repos) {
        database.write(handle -> replaceRepos(handle, id, repos));
    }

    public void end(String id) {
        database.write(handle -> handle.execute("DELETE FROM session WHERE id = ?", id));
    }

    /** Returns false if the session has ended meanwhile. */
    private boolean replaceRepos(Handle handle, String id, List<ForgeUser.WritableRepo> repos) {
        if (handle.execute("UPDATE session SET checked_at = ? WHERE id = ?", now(), id) == 0) {
            return false;
        }
        handle.execute("DELETE FROM session_repo WHERE session_id = ?", id);
        try (PreparedBatch batch = handle.prepareBatch(
                "INSERT INTO session_repo (session_id, name, repo_id, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")) {
            repos.forEach(
                    repo -> batch.add(id, repo.name(), repo.id(), repo.created().getEpochSecond()));
            batch.execute();
        }
        return true;
    }

    private long now() {
        return clock.instant().getEpochSecond();
    }
}
