package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueTracker.Feedback;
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

/** The failed check runs of a commit. A job of GitHub Actions is a check run too, with the same id. */
final class GitHubChecks {
    private static final String FAILED = "failure|timed_out";

    /** The logs are on other servers than the API. If those cannot be reached, not every job should wait for them. */
    private static final Duration LOG_RETRY_PAUSE = Duration.ofMinutes(1);

    private final RestApi api;
    private Instant logsUnavailableUntil = Instant.EPOCH;

    GitHubChecks(RestApi api) {
        this.api = api;
    }

    /** A fine-grained token cannot read check runs at all, so it gets those of Actions from their own API. */
    List<Feedback> failed(String commit) throws RunFailure {
        List<JsonNode> checks;
        try {
            checks = api.listIfExists("/commits/" + commit + "/check-runs", "/check_runs");
        } catch (Denied _) {
            return failedJobs(commit);
        }
        Set<Long> superseded = hasRepeatedNames(checks) ? supersededSuites(commit) : Set.of();
        List<Feedback> feedback = new ArrayList<>();
        for (JsonNode check : checks) {
            if (!superseded.contains(check.at("/check_suite/id").asLong())
                    && (hasFailed(check) || ranOutOfTime(check))) {
                feedback.add(feedback(check, check.at("/app/slug").asText().equals("github-actions")));
            }
        }
        return feedback;
    }

    private List<Feedback> failedJobs(String commit) throws RunFailure {
        List<Feedback> feedback = new ArrayList<>();
        for (JsonNode run : latestOfEachWorkflow(workflowRuns(commit))) {
            if (!run.path("conclusion").asText().equals("success")) {
                api.listIfExists("/actions/runs/" + run.path("id").asLong() + "/jobs", "/jobs").stream()
                        .filter(GitHubChecks::hasFailed)
                        .forEach(job -> feedback.add(feedback(job, true)));
            }
        }
        return feedback;
    }

    private List<JsonNode> workflowRuns(String commit) throws RunFailure {
        return api.listIfExists("/actions/runs?head_sha=" + commit, "/workflow_runs");
    }

    /** A workflow can run twice for one commit, for example after a title is corrected. Both runs stay in the lists. */
    private static List<JsonNode> latestOfEachWorkflow(List<JsonNode> runs) {
        Comparator<JsonNode> byId =
                Comparator.comparingLong(run -> run.path("id").asLong());
        return runs.stream()
                .collect(Collectors.toMap(
                        run -> List.of(run.path("workflow_id"), run.path("event")),
                        run -> run,
                        BinaryOperator.maxBy(byId)))
                .values()
                .stream()
                .sorted(byId)
                .toList();
    }

    private static boolean hasRepeatedNames(List<JsonNode> checks) {
        return checks.stream().map(check -> check.path("name")).distinct().count() < checks.size();
    }

    private Set<Long> supersededSuites(String commit) throws RunFailure {
        try {
            List<JsonNode> runs = workflowRuns(commit);
            List<JsonNode> latest = latestOfEachWorkflow(runs);
            return runs.stream()
                    .filter(run -> !latest.contains(run))
                    .map(run -> run.path("check_suite_id").asLong())
                    .collect(Collectors.toSet());
        } catch (Denied _) {
            return Set.of();
        }
    }

    private static boolean hasFailed(JsonNode checkOrStep) {
        return checkOrStep.path("conclusion").asText().matches(FAILED);
    }

    /** A job that exceeds its timeout-minutes counts as cancelled, and only an annotation tells it from the others. */
    private boolean ranOutOfTime(JsonNode check) throws RunFailure {
        return check.path("conclusion").asText().equals("cancelled")
                && check.at("/output/annotations_count").asInt() > 0
                && api.listIfExists("/check-runs/" + check.path("id").asLong() + "/annotations").stream()
                        .anyMatch(
                                note -> note.path("message").asText().contains("exceeded the maximum execution time"));
    }

    private Feedback feedback(JsonNode check, boolean hasLog) {
        long id = check.path("id").asLong();
        return new Feedback(
                "check-" + id,
                () -> Stream.of(
                                Stream.of("title", "summary", "text")
                                        .map(part ->
                                                check.path("output").path(part).asText("")),
                                check.path("steps")
                                        .valueStream()
                                        .filter(GitHubChecks::hasFailed)
                                        .map(step -> "The step that failed is "
                                                + step.path("name").asText() + "."),
                                Stream.of(hasLog ? log(id) : ""))
                        .flatMap(parts -> parts)
                        .filter(part -> !part.isBlank())
                        .collect(Collectors.joining(
                                "\n",
                                "The check " + check.path("name").asText()
                                        + (hasFailed(check) ? " failed:\n" : " ran out of time:\n"),
                                "")));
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
