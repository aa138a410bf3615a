package dev.postern.archive.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunLaunch;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Reads the records of one scope. No query here can return any others. */
public record RunQueries(Database database, RunScope scope) {
    public static final String NOT_CLOSED = "the end of the run, which has not been recorded yet";

    private static final int MAX_SEARCH_WORDS = 10;
    private static final int MAX_RELATED = 50;
    private static final String SEARCHED_TEXT =
            "name || ' ' || task_lower || ' ' || repo || ' ' || recipe || ' ' || lower(branch) || ' ' || lower(reason)";

    /** Tells pull requests apart by their repository's id and their number, since a rename changes the address. */
    public static final String PULL_REQUEST =
            "CASE WHEN repo_id = '' THEN pr_url ELSE forge || ' ' || repo_id || ' ' || replace(pr_url, rtrim(pr_url, '0123456789'), '') END";

    /** @param after a page's {@code next}; null for the first page */
    public RunPage list(RunFilter filter, @Nullable String after, int limit) {
        List<RunSummary> runs = database.read(handle -> {
            Query query = filtered(
                            handle,
                            "SELECT * FROM run WHERE %s "
                                    + (after == null ? "" : "AND (created_at, uid) < (:after_time, :after_uid) ")
                                    + "ORDER BY created_at DESC, uid DESC LIMIT :limit",
                            filter)
                    .bind("limit", limit + 1);
            if (after != null) {
                String[] timeAndUid = Text.visible(after).split("_", 2);
                query.bind("after_time", RunRows.seconds(timeAndUid[0]))
                        .bind("after_uid", timeAndUid[timeAndUid.length - 1]);
            }
            return query.map(RunRows::summary).list();
        });
        if (runs.size() <= limit) {
            return new RunPage(runs, null);
        }
        RunSummary last = runs.get(limit - 1);
        return new RunPage(runs.subList(0, limit), last.createdAt() + "_" + last.uid());
    }

    public List<CostRow> costs(RunFilter filter, CostRow.Grouping grouping) {
        return costs(filter, grouping, "0").stream().map(DatedCost::cost).toList();
    }

    /** @param period how many periods after the filter's {@code since} its runs were created */
    public record DatedCost(int period, CostRow cost) {}

    public List<DatedCost> costsOverTime(RunFilter filter, CostRow.Grouping grouping, Duration period) {
        return costs(
                filter,
                grouping,
                "(created_at - " + RunRows.seconds(requireNonNull(filter.since())) + ") / " + period.toSeconds());
    }

    private List<DatedCost> costs(RunFilter filter, CostRow.Grouping grouping, String period) {
        return database.read(handle -> filtered(handle, """
          SELECT <key> AS name, <period> AS period, COUNT(*) AS runs, SUM(cost_usd) AS cost, COUNT(DISTINCT <pull_request>) AS pull_requests,
                 COUNT(DISTINCT CASE WHEN pr_state = 'Merged' THEN <pull_request> END) AS merged,
                 COUNT(DISTINCT CASE WHEN pr_state = 'Closed' THEN <pull_request> END) AS closed
          FROM run WHERE %s AND outcome <> 'Waiting' GROUP BY <groups>
          """, filter)
                .define("pull_request", PULL_REQUEST)
                .define("key", grouping.name().toLowerCase(Locale.ROOT))
                .define("period", period)
                .define("groups", period.equals("0") ? "1" : "1, 2")
                .map((row, _) -> new DatedCost(
                        row.getInt("period"),
                        new CostRow(
                                row.getString("name"),
                                row.getLong("runs"),
                                row.getDouble("cost"),
                                row.getLong("pull_requests"),
                                row.getLong("merged"),
                                row.getLong("closed"))))
                .list());
    }

    /** Replaces {@code %s} with the scope and the filter. The SQL has no condition for a field that is null, so that the database can choose the best index. */
    private Query filtered(Handle handle, String sql, RunFilter filter) {
        Map<String, Object> conditions = new LinkedHashMap<>();
        Optional.ofNullable(filter.repo())
                .ifPresent(repo -> conditions.put("repo =", Text.visible(repo).toLowerCase(Locale.ROOT)));
        Optional.ofNullable(filter.recipe()).ifPresent(recipe -> conditions.put("recipe =", Text.visible(recipe)));
        Optional.ofNullable(filter.campaign())
                .ifPresent(campaign -> conditions.put("campaign =", Text.visible(campaign)));
        Optional.ofNullable(filter.outcome())
                .ifPresent(outcome -> conditions.put("outcome =", RunRows.nameOf(outcome)));
        Optional.ofNullable(filter.since()).ifPresent(time -> conditions.put("created_at >=", RunRows.seconds(time)));
        Optional.ofNullable(filter.until()).ifPresent(time -> conditions.put("created_at <", RunRows.seconds(time)));
        Map<String, Object> values = new HashMap<>();
        List<String> clauses = new ArrayList<>(List.of("<scope>"));
        conditions.forEach((condition, value) -> {
            values.put("value" + clauses.size(), value);
            clauses.add(condition + " :value" + clauses.size());
        });
        Stream.of(Text.visible(requireNonNullElse(filter.text(), ""))
                        .toLowerCase(Locale.ROOT)
                        .split("\\s+"))
                .filter(word -> !word.isEmpty())
                .limit(MAX_SEARCH_WORDS)
                .forEach(word -> {
                    values.put("value" + clauses.size(), "%" + word.replaceAll("[!%_]", "!$0") + "%");
                    clauses.add(SEARCHED_TEXT + " LIKE :value" + clauses.size() + " ESCAPE '!'");
                });
        return scope.query(handle, sql.replace("%s", String.join(" AND ", clauses)))
                .bindMap(values);
    }

    /** Returns the run with this uid, or else the newest with this name. */
    public Optional<RunRecord> find(String nameOrUid) {
        return find(null, nameOrUid);
    }

    /** @param namespace null for any that the scope has */
    public Optional<RunRecord> find(@Nullable String namespace, String nameOrUid) {
        return database.read(
                handle -> uidOf(handle, scope, namespace, nameOrUid).flatMap(uid -> record(handle, uid)));
    }

    /** Returns the runs on the same branch, and so on the same pull request, oldest first. They include this one. */
    public List<RunSummary> onBranchOf(RunSummary run) {
        return database.read(handle -> scope.query(handle, """
        SELECT * FROM run WHERE namespace_uid = (SELECT namespace_uid FROM run WHERE uid = :uid) AND repo = :repo AND branch = :branch AND branch <> ''
        AND <scope> ORDER BY created_at DESC, uid DESC LIMIT :limit
        """)
                        .bindMap(Map.of(
                                "uid", run.uid(), "repo", run.repo(), "branch", run.branch(), "limit", MAX_RELATED))
                        .map(RunRows::summary)
                        .list())
                .reversed();
    }

    public Set<String> namesInCampaign(String namespace, String campaign) {
        return database.read(handle -> scope.query(
                        handle,
                        "SELECT name FROM run WHERE namespace_uid IN (SELECT namespace_uid FROM resource WHERE namespace = :namespace) AND campaign = :campaign AND <scope>")
                .bindMap(Map.of("namespace", namespace, "campaign", campaign))
                .mapTo(String.class)
                .set());
    }

    private static Optional<RunRecord> record(Handle handle, String uid) {
        return handle.select("SELECT * FROM run JOIN document ON run_uid = uid WHERE uid = ?", uid)
                .map((row, context) -> {
                    List<RunRecord.Part> parts = PartStore.list(handle, uid);
                    return new RunRecord(
                            RunRows.summary(row, context),
                            missing(row, parts),
                            Json.parseTree(row.getString("agent")),
                            Optional.ofNullable(row.getString("launch"))
                                    .flatMap(json -> Json.parse(json, RunLaunch.class))
                                    .orElse(null),
                            parts,
                            PartStore.work(handle, uid).orElse(null));
                })
                .findOne();
    }

    /** The pod of a deleted Agent goes on uploading after its record is closed, so only a reader can tell whether its logs arrived. */
    private static List<String> missing(ResultSet row, List<RunRecord.Part> parts) throws SQLException {
        if (row.getInt("closed") == 0) {
            return List.of(NOT_CLOSED);
        }
        List<RunRecord.Part> logs = parts.stream().filter(RunRecord.Part::isLog).toList();
        // The operator reports no gap for an Agent that was deleted while it waited.
        boolean hasStarted = !row.getString("missing").isEmpty();
        boolean lacksLogs = row.getString("outcome").equals(RunRows.nameOf(RunSummary.Outcome.DELETED))
                && hasStarted
                && (logs.isEmpty() || !logs.stream().allMatch(RunRecord.Part::complete));
        return Stream.concat(
                        row.getString("missing").lines(),
                        Stream.of("whatever the pod did not upload of its logs and its work before it was deleted")
                                .filter(_ -> lacksLogs))
                .toList();
    }

    public Optional<String> uidOf(@Nullable String namespace, String nameOrUid) {
        return database.read(handle -> uidOf(handle, scope, namespace, nameOrUid));
    }

    static Optional<String> uidOf(Handle handle, RunScope scope, @Nullable String namespace, String nameOrUid) {
        return Stream.of("uid", "name")
                .flatMap(column -> scope
                        .query(
                                handle,
                                "SELECT uid FROM run WHERE " + column
                                        + " = :text AND namespace = COALESCE(:namespace, namespace) AND <scope> ORDER BY created_at DESC, uid DESC LIMIT 1")
                        .bind("text", Text.visible(nameOrUid))
                        .bind("namespace", namespace == null ? null : Text.visible(namespace))
                        .mapTo(String.class)
                        .findOne()
                        .stream())
                .findFirst();
    }
}
