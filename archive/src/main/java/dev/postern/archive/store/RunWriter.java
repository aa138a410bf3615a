package dev.postern.archive.store;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.RunTicket;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Stores what the operator reports. Each method is safe to repeat. */
public record RunWriter(Database database, InstantSource clock) {
    /** The pod of a deleted Agent is still stopping, and its courier may be uploading the last of the work. */
    private static final Duration UPLOAD_AFTER_DELETION = Duration.ofMinutes(10);

    static final Duration FIRST_PULL_REQUEST_CHECK = Duration.ofMinutes(1);

    private static final String UPSERT = """
         INSERT INTO run (uid, namespace_uid, namespace, name, started_by, recipe, campaign, model, forge, repo, repo_id, outcome, reason,
                          created_at, ended_at, cost_usd, pr_url, pr_state, pr_check_at, held, task, task_lower, branch, checks, failed_checks)
         VALUES (:uid, :namespace_uid, :namespace, :name, :started_by, :recipe, :campaign, :model, :forge, :repo, :repo_id, :outcome, :reason,
                 :created_at, :ended_at, :cost_usd, :pr_url, :pr_state, :pr_check_at, :held, :task, :task_lower, :branch, :checks, :failed_checks)
         ON CONFLICT (uid) DO UPDATE SET
             model = COALESCE(NULLIF(run.model, ''), excluded.model), forge = COALESCE(NULLIF(run.forge, ''), excluded.forge),
             repo = COALESCE(NULLIF(run.repo, ''), excluded.repo), repo_id = COALESCE(NULLIF(run.repo_id, ''), excluded.repo_id),
             outcome = excluded.outcome, reason = excluded.reason, ended_at = excluded.ended_at, cost_usd = excluded.cost_usd,
             pr_url = excluded.pr_url, pr_state = excluded.pr_state, pr_check_at = excluded.pr_check_at, held = excluded.held,
             checks = excluded.checks, failed_checks = excluded.failed_checks, branch = COALESCE(NULLIF(excluded.branch, ''), run.branch),
             recipe = CASE WHEN run.outcome = 'Waiting' THEN excluded.recipe ELSE run.recipe END,
             task = CASE WHEN run.outcome = 'Waiting' THEN excluded.task ELSE run.task END,
             task_lower = CASE WHEN run.outcome = 'Waiting' THEN excluded.task_lower ELSE run.task_lower END
         WHERE run.outcome = 'Waiting' OR (run.outcome = 'Running' AND excluded.outcome <> 'Waiting')
         """;

    /** @param namespaceUid of the namespace in which the run was created */
    public record Arrival(RunSubmission submission, String namespaceUid) {}

    public List<RunSubmission.Receipt> store(List<Arrival> arrivals) {
        return database.write(handle ->
                arrivals.stream().map(arrival -> store(handle, arrival)).toList());
    }

    private RunSubmission.Receipt store(Handle handle, Arrival arrival) {
        RunSubmission submission = arrival.submission();
        RunSummary run = submission.summary();
        boolean hasPullRequest = run.prUrl() != null;
        int changed = handle.createUpdate(UPSERT)
                .bindMap(RunRows.columnsOf(
                        run.model().isEmpty() ? run.withModel(modelOfRedeliveredRun(handle, arrival)) : run))
                .bind("namespace_uid", arrival.namespaceUid())
                .bind("ended_at", run.endedAt() == null ? null : (Long) RunRows.seconds(run.endedAt()))
                .bind("pr_url", run.prUrl())
                .bind("held", run.held() ? 1 : 0)
                .bind("pr_state", hasPullRequest ? RunRows.nameOf(RunSummary.PullRequestState.OPEN) : null)
                .bind("pr_check_at", hasPullRequest ? (Long) secondsAfter(FIRST_PULL_REQUEST_CHECK) : null)
                .execute();
        if (changed > 0) {
            storeDocument(handle, submission);
            storeTokens(handle, submission);
            submission
                    .repos()
                    .forEach(repo -> handle.execute(
                            "INSERT INTO run_repo (run_uid, name) VALUES (?, ?) ON CONFLICT DO NOTHING",
                            run.uid(),
                            Text.visible(repo)));
            if (run.outcome() == RunSummary.Outcome.SUCCEEDED) {
                redeliveredRun(handle, arrival)
                        .ifPresent(uid -> handle.execute("UPDATE run SET held = 0 WHERE uid = ?", uid));
            }
            if (submission.allWorkDelivered()) {
                handle.execute("DELETE FROM part WHERE run_uid = ? AND name = ?", run.uid(), RunRecord.Part.WORK);
            }
        }
        return handle.select(
                        "SELECT closed, launch IS NOT NULL AS has_launch FROM run JOIN document ON run_uid = uid WHERE uid = ?",
                        run.uid())
                .map((row, _) -> new RunSubmission.Receipt(
                        run.uid(),
                        row.getInt("closed") == 1,
                        row.getBoolean("has_launch"),
                        PartStore.list(handle, run.uid()),
                        PartStore.work(handle, run.uid())
                                .map(work -> work.description().commit())
                                .orElse(null)))
                .one();
    }

    /** A redelivery calls no model, but its pull request counts for the model that did the work. */
    private static String modelOfRedeliveredRun(Handle handle, Arrival arrival) {
        return redeliveredRun(handle, arrival)
                .map(uid -> handle.select("SELECT model FROM run WHERE uid = ?", uid)
                        .mapTo(String.class)
                        .one())
                .orElse("");
    }

    private static Optional<String> redeliveredRun(Handle handle, Arrival arrival) {
        return Optional.ofNullable(
                        arrival.submission().agent().at("/spec/redeliver").textValue())
                .flatMap(original ->
                        RunQueries.uidOf(handle, RunScope.ofNamespace(arrival.namespaceUid()), null, original));
    }

    private static void storeDocument(Handle handle, RunSubmission submission) {
        String uid = submission.summary().uid();
        handle.createUpdate("""
          INSERT INTO document (run_uid, agent, launch) VALUES (:uid, :agent, :launch)
          ON CONFLICT (run_uid) DO UPDATE SET agent = excluded.agent, launch = COALESCE(document.launch, excluded.launch)
          """)
                .bind("uid", uid)
                .bind("agent", submission.agent().toString())
                .bind("launch", submission.launch() == null ? null : Json.write(submission.launch()))
                .execute();
        handle.execute(
                "UPDATE run SET bytes = (SELECT octet_length(agent) + COALESCE(octet_length(launch), 0) FROM document WHERE run_uid = uid) WHERE uid = ?",
                uid);
    }

    private void storeTokens(Handle handle, RunSubmission submission) {
        String uid = submission.summary().uid();
        RunSummary.Outcome outcome = submission.summary().outcome();
        if (outcome == RunSummary.Outcome.SUCCEEDED || outcome == RunSummary.Outcome.FAILED) {
            handle.execute("DELETE FROM token WHERE run_uid = ?", uid);
            return;
        }
        for (RunTicket.Token token : submission.tokens()) {
            handle.createUpdate(
                            "INSERT INTO token (hash, run_uid, container, reads_run) VALUES (:hash, :uid, :container, :reads) ON CONFLICT DO NOTHING")
                    .bind("hash", token.hash())
                    .bind("uid", uid)
                    .bind("container", token.container())
                    .bind("reads", token.readsRun())
                    .execute();
        }
        if (outcome == RunSummary.Outcome.DELETED) {
            expireTokens(handle, uid);
        }
    }

    private void expireTokens(Handle handle, String uid) {
        handle.execute(
                "UPDATE token SET expires_at = ? WHERE run_uid = ? AND expires_at IS NULL",
                secondsAfter(UPLOAD_AFTER_DELETION),
                uid);
    }

    /** A run that the operator closes without having reported its end was deleted while no operator could see it. */
    public void close(String uid, List<String> missing) {
        database.write(handle -> {
            handle.execute(
                    "UPDATE run SET outcome = 'Deleted', ended_at = ? WHERE uid = ? AND outcome IN ('Waiting', 'Running')",
                    secondsAfter(Duration.ZERO),
                    uid);
            expireTokens(handle, uid);
            return handle.execute(
                    "UPDATE run SET closed = 1, missing = ? WHERE uid = ? AND closed = 0",
                    missing.stream()
                            .map(line -> Text.singleLine(Text.visible(line)) + "\n")
                            .collect(joining()),
                    uid);
        });
    }

    public List<String> closedAmong(List<String> uids) {
        return uids.isEmpty()
                ? List.of()
                : database.read(handle -> handle.createQuery("SELECT uid FROM run WHERE closed = 1 AND uid IN (<uids>)")
                        .bindList("uids", uids)
                        .mapTo(String.class)
                        .list());
    }

    public List<RunSummary> notClosed() {
        return database.read(handle -> handle.createQuery("SELECT * FROM run WHERE closed = 0")
                .map(RunRows::summary)
                .list());
    }

    public List<RunSummary> held() {
        return database.read(handle -> handle.createQuery("SELECT * FROM run WHERE held = 1")
                .map(RunRows::summary)
                .list());
    }

    public void endHold(String uid) {
        database.write(handle -> handle.execute("UPDATE run SET held = 0 WHERE uid = ?", uid));
    }

    /** After a restore into another cluster, gives the records of a namespace's name to the namespace that now has it. */
    public int reassign(String namespace, String namespaceUid) {
        return database.write(handle ->
                handle.execute("UPDATE run SET namespace_uid = ? WHERE namespace = ?", namespaceUid, namespace));
    }

    private long secondsAfter(Duration delay) {
        return clock.instant().plus(delay).getEpochSecond();
    }
}
