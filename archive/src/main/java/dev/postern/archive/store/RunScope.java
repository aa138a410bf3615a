package dev.postern.archive.store;

import java.net.URI;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * The runs that someone may read.
 *
 * @param condition SQL about the table {@code run}
 * @param values for the condition's named parameters
 */
public record RunScope(String condition, Map<String, Object> values) {

    /** A new repository can take the name of a deleted one. The run's own repository is therefore matched by its id, and any other must be older than the run. */
    private static final String WRITABLE = """
        run.forge = :scope_forge AND run.namespace_uid <> '' AND EXISTS (SELECT 1 FROM run_repo WHERE run_uid = run.uid)
        AND NOT EXISTS (SELECT 1 FROM run_repo used WHERE used.run_uid = run.uid AND NOT CASE
            WHEN used.name = run.repo AND run.repo_id <> ''
            THEN EXISTS (SELECT 1 FROM session_repo own WHERE own.session_id = :scope_session AND own.repo_id = run.repo_id)
            ELSE EXISTS (SELECT 1 FROM session_repo own WHERE own.session_id = :scope_session AND own.name = used.name AND own.created_at <= run.created_at)
        END)
        """;

    /** With fewer runs than this, it is fastest to find them through their repositories. With more, a scan from the newest run soon fills a page. */
    private static final int FEW_RUNS = 5000;

    private static final String CANDIDATES = """
        SELECT theirs.uid FROM session_repo own JOIN run theirs ON theirs.repo_id = own.repo_id WHERE own.session_id = :scope_session
        UNION ALL SELECT theirs.uid FROM session_repo own JOIN run theirs ON theirs.repo_id = '' AND theirs.repo = own.name WHERE own.session_id = :scope_session
        """;

    public static RunScope ofNamespace(String uid) {
        return new RunScope("run.namespace_uid = :scope_namespace", Map.of("scope_namespace", uid));
    }

    /** The runs of any namespace whose repositories are all among those that a session can write to. */
    public static RunScope ofSession(Database database, String id, URI forge) {
        long candidates = database.read(
                handle -> handle.createQuery("SELECT COUNT(*) FROM (" + CANDIDATES + " LIMIT " + FEW_RUNS + ") found")
                        .bind("scope_session", id)
                        .mapTo(Long.class)
                        .one());
        return new RunScope(
                (candidates < FEW_RUNS ? "run.uid IN (" + CANDIDATES + ") AND " : "") + WRITABLE,
                Map.of("scope_session", id, "scope_forge", forge.toString()));
    }

    public RunScope onlyHeld() {
        return new RunScope("run.held = 1 AND " + condition, values);
    }

    /** @param sql has {@code <scope>} where the condition belongs */
    Query query(Handle handle, String sql) {
        return handle.createQuery(sql.replace("<scope>", condition)).bindMap(values);
    }
}
