package dev.postern.archive.store;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.RunSummaryBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.statement.StatementContext;

/** How the fields of a run are stored in the columns of its row. */
final class RunRows {
    private static final int MAX_SHORT_TEXT_CHARS = 600;

    private RunRows() {}

    static Map<String, Object> columnsOf(RunSummary run) {
        Map<String, Object> columns = new HashMap<>();
        // Invisible characters are removed, because PostgreSQL refuses a NUL in text.
        BiConsumer<String, String> putText = (name, text) -> columns.put(name, Text.visible(text));
        BiConsumer<String, String> putShortText =
                (name, text) -> columns.put(name, Text.truncate(Text.visible(text), MAX_SHORT_TEXT_CHARS));
        putShortText.accept("uid", run.uid());
        putShortText.accept("namespace", run.namespace());
        putShortText.accept("name", run.name());
        putShortText.accept("started_by", run.startedBy());
        putShortText.accept("recipe", run.recipe());
        putShortText.accept("model", run.model());
        putShortText.accept("forge", run.forge());
        putShortText.accept("repo", run.repo());
        putShortText.accept("repo_id", run.repoId());
        putShortText.accept("reason", run.reason());
        putText.accept("campaign", run.campaign());
        putText.accept("branch", run.branch());
        putText.accept("task", run.task());
        putText.accept("task_lower", run.task().toLowerCase(Locale.ROOT));
        columns.put("checks", run.checks());
        columns.put("failed_checks", run.failedChecks());
        columns.put("outcome", nameOf(run.outcome()));
        columns.put("created_at", seconds(run.createdAt()));
        columns.put("cost_usd", run.costUsd());
        return columns;
    }

    static RunSummary summary(ResultSet row, StatementContext context) throws SQLException {
        return RunSummaryBuilder.builder()
                .uid(row.getString("uid"))
                .namespace(row.getString("namespace"))
                .name(row.getString("name"))
                .startedBy(row.getString("started_by"))
                .recipe(row.getString("recipe"))
                .campaign(row.getString("campaign"))
                .task(row.getString("task"))
                .branch(row.getString("branch"))
                .checks(row.getInt("checks"))
                .failedChecks(row.getInt("failed_checks"))
                .held(row.getInt("held") == 1)
                .model(row.getString("model"))
                .forge(row.getString("forge"))
                .repo(row.getString("repo"))
                .repoId(row.getString("repo_id"))
                .outcome(Json.MAPPER.convertValue(row.getString("outcome"), RunSummary.Outcome.class))
                .reason(row.getString("reason"))
                .createdAt(time(row.getLong("created_at")))
                .endedAt(row.getObject("ended_at") == null ? null : time(row.getLong("ended_at")))
                .costUsd(row.getDouble("cost_usd"))
                .prUrl(row.getString("pr_url"))
                .prState(Json.MAPPER.convertValue(row.getString("pr_state"), RunSummary.PullRequestState.class))
                .build();
    }

    static String nameOf(Enum<?> value) {
        return Json.MAPPER.convertValue(value, String.class);
    }

    static long seconds(String time) {
        return Instant.parse(time).getEpochSecond();
    }

    private static String time(long seconds) {
        return Instant.ofEpochSecond(seconds).toString();
    }
}
