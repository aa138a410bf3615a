package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.PullRequestFeedback.Checks;
import dev.postern.forge.PullRequestFeedback.FailedCheck;
import dev.postern.forge.http.Denied;
import dev.postern.forge.rest.RestApi;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The check runs of a commit. A job of GitHub Actions is a check run too, with the same id. */
final class GitHubChecks {
    private static final String FAILED = "failure|timed_out";
    private static final String NOT_STARTED = "The job was not started";

    /** The logs are on other servers than the API. If those cannot be reached, not every job should wait for them. */
    private static final Duration LOG_RETRY_PAUSE = Duration.ofMinutes(1);

    private final RestApi api;
    private Instant logsUnavailableUntil = Instant.EPOCH;

    GitHubChecks(RestApi api) {
        this.api = api;
    }

    /** A fine-grained token cannot read check runs at all, so it gets those of Actions from their own API. */
    Checks of(String commit) throws RunFailure {
        List<JsonNode> checks;
        try {
            checks = api.listIfExists("/commits/" + RestApi.encode(commit) + "/check-runs", "/check_runs");
        } catch (Denied _) {
            return jobs(commit);
        }
        List<JsonNode> failed = new ArrayList<>();
        for (JsonNode check : checks) {
            if (hasFailed(check) ? !hasAnnotation(check, NOT_STARTED) : ranOutOfTime(check)) {
                failed.add(check);
            }
        }
        // A job that needs another has no check run yet, so only its workflow shows that more is to come.
        List<JsonNode> runs =
                failed.stream().anyMatch(GitHubChecks::isOfActions) ? workflowRunsIfVisible(commit) : List.of();
        Set<Long> ignored = ignoredSuites(runs);
        return new Checks(
                failed.stream()
                        .filter(check ->
                                !ignored.contains(check.at("/check_suite/id").asLong()))
                        .map(check -> failedCheck(check, isOfActions(check)))
                        .toList(),
                Stream.concat(running(checks), running(runs)).toList());
    }

    /** One that waits for a person's approval does not count. */
    private static Stream<String> running(List<JsonNode> checksOrRuns) {
        return checksOrRuns.stream()
                .filter(item -> item.path("status").asText().matches("queued|in_progress|pending"))
                .map(item -> item.path("name").asText());
    }

    private static boolean isOfActions(JsonNode check) {
        return check.at("/app/slug").asText().equals("github-actions");
    }

    /** A job without steps never started, for example because the account has no minutes left. No commit can fix that. */
    private Checks jobs(String commit) throws RunFailure {
        List<JsonNode> runs = workflowRuns(commit);
        List<FailedCheck> failed = new ArrayList<>();
        for (JsonNode run : unsuccessful(runs)) {
            api.listIfExists("/actions/runs/" + run.path("id").asLong() + "/jobs", "/jobs").stream()
                    .filter(job -> hasFailed(job) && !job.path("steps").isEmpty())
                    .forEach(job -> failed.add(failedCheck(job, true)));
        }
        return new Checks(failed, running(runs).toList());
    }

    private List<JsonNode> workflowRuns(String commit) throws RunFailure {
        return api.listIfExists("/actions/runs?head_sha=" + RestApi.encode(commit), "/workflow_runs");
    }

    /**
     * Only the latest run of each workflow counts, not counting those that were skipped. A job may be allowed to fail, which
     * shows only when its run has ended in success.
     */
    private static List<JsonNode> unsuccessful(List<JsonNode> runs) {
        Comparator<JsonNode> byId =
                Comparator.comparingLong(run -> run.path("id").asLong());
        return runs.stream()
                .filter(run -> !run.path("conclusion").asText().equals("skipped"))
                .collect(Collectors.toMap(
                        run -> List.of(run.path("workflow_id"), run.path("event")),
                        run -> run,
                        BinaryOperator.maxBy(byId)))
                .values()
                .stream()
                .filter(run -> !run.path("conclusion").asText().equals("success")
                        && !run.path("status").asText().matches("queued|in_progress"))
                .sorted(byId)
                .toList();
    }

    private List<JsonNode> workflowRunsIfVisible(String commit) throws RunFailure {
        try {
            return workflowRuns(commit);
        } catch (Denied _) {
            return List.of();
        }
    }

    private static Set<Long> ignoredSuites(List<JsonNode> runs) {
        List<JsonNode> unsuccessful = unsuccessful(runs);
        return runs.stream()
                .filter(run -> !unsuccessful.contains(run))
                .map(run -> run.path("check_suite_id").asLong())
                .collect(Collectors.toSet());
    }

    private static boolean hasFailed(JsonNode checkOrStep) {
        return checkOrStep.path("conclusion").asText().matches(FAILED);
    }

    /** A job that exceeds its timeout-minutes counts as cancelled, and only an annotation tells it from the others. */
    private boolean ranOutOfTime(JsonNode check) throws RunFailure {
        return check.path("conclusion").asText().equals("cancelled")
                && hasAnnotation(check, "exceeded the maximum execution time");
    }

    private boolean hasAnnotation(JsonNode check, String text) throws RunFailure {
        return isOfActions(check)
                && check.at("/output/annotations_count").asInt() > 0
                && api.listIfExists("/check-runs/" + check.path("id").asLong() + "/annotations").stream()
                        .anyMatch(note -> note.path("message").asText().contains(text));
    }

    private FailedCheck failedCheck(JsonNode check, boolean hasLog) {
        long id = check.path("id").asLong();
        return new FailedCheck(
                "check-" + id, check.path("name").asText(), () -> describe(check, hasLog ? log(id) : ""));
    }

    private static String describe(JsonNode check, String log) {
        String heading =
                "The check " + check.path("name").asText() + (hasFailed(check) ? " failed:\n" : " ran out of time:\n");
        Stream<String> output = Stream.of("title", "summary", "text")
                .map(part -> check.path("output").path(part).asText(""));
        Stream<String> failedSteps = check.path("steps")
                .valueStream()
                .filter(GitHubChecks::hasFailed)
                .map(step -> "The step that failed is " + step.path("name").asText() + ".");
        return Stream.of(output, failedSteps, Stream.of(log))
                .flatMap(parts -> parts)
                .filter(part -> !part.isBlank())
                .collect(Collectors.joining("\n", heading, ""));
    }

    /** A follow-up without the log is better than none. */
    private String log(long job) {
        String unavailable = "(Its log could not be read.)";
        if (Instant.now().isBefore(logsUnavailableUntil)) {
            return unavailable;
        }
        try {
            return api.download("/actions/jobs/" + job + "/logs", ActionsLog::excerpt)
                    .orElse(unavailable);
        } catch (RunFailure _) {
            logsUnavailableUntil = Instant.now().plus(LOG_RETRY_PAUSE);
            return unavailable;
        }
    }
}
