package dev.postern.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stand-in's checks, and its pull requests without a branch in git, which all share one head and one state. */
public final class GitHubFeedback {
    /** The number of such a pull request. Any other that is not in use also works. */
    public static final int PULL = 9000;

    private static final String NOT_STARTED = "The job was not started because recent account payments have failed";

    private final List<Job> jobs = new ArrayList<>();
    private final GitHubIssues issues;
    private @Nullable Boolean mergeable = true;
    private volatile String head = "0".repeat(40);
    private volatile String state = "open";
    private String logUrl = "";
    private int lastId;

    /** Each job has a workflow run and a check suite of its own, all with the same id. */
    private record Job(int id, String commit, String name, String conclusion, String annotation, String runConclusion) {
        ObjectNode asCheckRun() {
            ObjectNode run = describe("check-run");
            run.set("app", OpenApi.minimalInstance("integration").put("slug", "github-actions"));
            run.putObject("check_suite").put("id", id);
            run.withObject("/output").put("annotations_count", annotation.isEmpty() ? 0 : 1);
            return run;
        }

        ObjectNode asWorkflowRun() {
            return describe("workflow-run")
                    .put("workflow_id", name.hashCode())
                    .put("check_suite_id", id)
                    .put("status", runConclusion.isEmpty() ? "in_progress" : "completed")
                    .put("conclusion", runConclusion.isEmpty() ? null : runConclusion);
        }

        ObjectNode asJob() {
            ObjectNode job = describe("job");
            if (!annotation.equals(NOT_STARTED)) {
                job.putArray("steps")
                        .addObject()
                        .put("name", "test")
                        .put("number", 1)
                        .put("status", "completed")
                        .put("conclusion", conclusion);
            }
            return job;
        }

        ObjectNode describe(String schema) {
            return OpenApi.minimalInstance(schema)
                    .put("id", id)
                    .put("name", name)
                    .put("status", conclusion.isEmpty() ? "in_progress" : "completed")
                    .put("conclusion", conclusion.isEmpty() ? null : conclusion);
        }
    }

    GitHubFeedback(GitHubIssues issues) {
        this.issues = issues;
    }

    public void pushNewCommit() {
        head = "%040d".formatted(issues.touch(PULL).getEpochSecond());
    }

    /** @param answer null while GitHub is working it out */
    public synchronized void setMergeable(@Nullable Boolean answer) {
        mergeable = answer;
    }

    /** A later check of the same name takes its place. */
    public synchronized void addCheckOn(String commit, String name, String conclusion) {
        jobs.removeIf(job -> job.commit().equals(commit) && job.name().equals(name));
        jobs.add(new Job(++lastId, commit, name, conclusion, "", conclusion));
    }

    public String head() {
        return head;
    }

    public void close() {
        state = "closed";
        issues.get(PULL).close();
    }

    /** Adds a GitHub Actions job on the head commit, whose log is at this address. */
    public synchronized void addCheck(String name, String conclusion, String log) {
        jobs.add(new Job(++lastId, head, name, conclusion, "", conclusion));
        logUrl = log;
    }

    public synchronized void addCheckThatRanOutOfTime(String name) {
        jobs.add(new Job(
                ++lastId,
                head,
                name,
                "cancelled",
                "The job has exceeded the maximum execution time of 20m0s",
                "cancelled"));
    }

    public synchronized void addCheckThatNeverStarted(String name) {
        jobs.add(new Job(++lastId, head, name, "failure", NOT_STARTED, "failure"));
    }

    /** @param runConclusion empty for a run that is in progress */
    public synchronized void addFailedCheckInRun(String name, String runConclusion) {
        jobs.add(new Job(++lastId, head, name, "failure", "", runConclusion));
    }

    private Server.Response list(String field, Predicate<Job> wanted, Function<Job, ObjectNode> describe) {
        List<ObjectNode> items = jobs.stream().filter(wanted).map(describe).toList();
        return Server.Response.json(200, Map.of("total_count", items.size(), field, items));
    }

    /** @param comments each comment's text, by its author */
    public void addReview(String user, String verdict, String body, Map<String, String> comments) {
        issues.comments().addReview(PULL, user, verdict, body, comments);
    }

    synchronized Server.Response handle(String route, List<String> path, Server.Request request, OpenApi operation) {
        return switch (route) {
            case "GET /pulls/*" -> {
                ObjectNode pull =
                        operation.minimalReply(200).put("state", state).put("mergeable", mergeable);
                pull.withObject("/head").put("sha", head).put("ref", "agents/issue-1");
                pull.withObject("/base").put("ref", "main");
                yield Server.Response.json(200, pull);
            }
            case "GET /commits/*/check-runs" ->
                list("check_runs", job -> job.commit().equals(path.get(1)), Job::asCheckRun);
            case "GET /actions/runs" ->
                list("workflow_runs", job -> job.commit().equals(request.query().get("head_sha")), Job::asWorkflowRun);
            case "GET /actions/runs/*/jobs" ->
                list("jobs", job -> job.id() == Integer.parseInt(path.get(2)), Job::asJob);
            case "GET /check-runs/*/annotations" ->
                Server.Response.json(
                        200,
                        jobs.stream()
                                .filter(job -> job.id() == Integer.parseInt(path.get(1)))
                                .map(job -> OpenApi.minimalInstance("check-annotation")
                                        .put("message", job.annotation()))
                                .toList());
            case "GET /commits/*/status" ->
                Server.Response.json(200, operation.minimalReply(200).put("state", "pending"));
            case "GET /actions/jobs/*/logs" -> Server.Response.redirect(302, logUrl);
            default -> throw new AssertionError("the stand-in does not implement " + route);
        };
    }
}
