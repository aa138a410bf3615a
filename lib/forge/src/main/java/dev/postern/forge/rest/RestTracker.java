package dev.postern.forge.rest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.Retries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Issues, checks and reviews, for forges whose API is modelled on GitHub's. */
public abstract class RestTracker implements IssueTracker {
    /** The repository permissions that allow a push. */
    public static final Set<String> WRITE_PERMISSIONS = Set.of("write", "admin", "owner");

    protected final RestApi api;
    private final RestLabels labels;

    protected RestTracker(RestApi api, RestLabels labels) {
        this.api = api;
        this.labels = labels;
    }

    /** Returns the open issues and pull requests with this label, oldest first. */
    protected abstract List<IssueSummary> fetchLabelled(String label) throws RunFailure;

    /** Returns an issue's events, oldest first. */
    protected abstract List<JsonNode> events(long issue) throws RunFailure;

    /** Returns the user who caused an event, or the empty string. */
    protected abstract String actor(JsonNode event);

    /** Returns the outcome of a commit status, such as {@code failure}. */
    protected abstract String outcome(JsonNode status);

    /** Whether the review requests changes, and has not been dismissed. */
    protected abstract boolean requestsChanges(JsonNode review);

    @Override
    public final List<IssueSummary> listLabelled(String label) throws RunFailure {
        api.evictUnusedResponses();
        return fetchLabelled(label);
    }

    /** Applies the label filter again, because a forge may answer an unknown label with every issue. */
    protected static List<IssueSummary> oldestFirst(List<JsonNode> issues, String label) {
        return issues.stream()
                .filter(issue -> isOpenWithLabel(issue, label))
                .sorted(Comparator.comparing((JsonNode issue) -> RestJson.time(issue, "created_at"))
                        .thenComparingLong(issue -> issue.path("number").asLong()))
                .map(issue -> new IssueSummary(
                        issue.path("number").asLong(),
                        issue.path("updated_at").asText(),
                        issue.hasNonNull("pull_request")))
                .distinct()
                .toList();
    }

    protected static boolean isOpenWithLabel(JsonNode issue, String label) {
        return issue.path("state").asText().equals("open")
                && issue.path("labels").valueStream().anyMatch(found -> RestLabels.isNamed(found, label));
    }

    /** Returns the last event that added or removed the label, and all later events. It is empty if there is none. */
    protected final List<JsonNode> eventsSinceLabelChange(long issue, String label) throws RunFailure {
        List<JsonNode> events = events(issue);
        int last = IntStream.range(0, events.size())
                .filter(index -> RestLabels.isNamed(events.get(index).path("label"), label))
                .max()
                .orElse(events.size());
        return events.subList(last, events.size());
    }

    /** @param event the event that added the label */
    protected final LabelledIssue labelledIssue(JsonNode event, boolean edited, JsonNode issue, String url) {
        return new LabelledIssue(
                event.path("id").asText(),
                actor(event),
                RestJson.time(event, "created_at"),
                edited,
                issue.path("title").asText(),
                RestJson.body(issue),
                url);
    }

    @Override
    public final String lastLabelledBy(long number, String label) throws RunFailure {
        return eventsSinceLabelChange(number, label).stream()
                .findFirst()
                .map(this::actor)
                .orElse("");
    }

    @Override
    public final void createMissingLabels(List<String> names) throws RunFailure {
        labels.createMissing(names);
    }

    @Override
    public final void addLabel(long issue, String label) throws RunFailure {
        if (api.getIfExists("/issues/" + issue).isPresent()) {
            labels.add(issue, List.of(label));
        }
    }

    @Override
    public final void removeLabel(long issue, String label) throws RunFailure {
        labels.remove(issue, label);
    }

    @Override
    public final void commentOnce(long issue, String key, String text) throws RunFailure {
        String hiddenKey = "<!-- postern " + key + " -->";
        String path = "/issues/" + issue + "/comments";
        if (api.listIfExists(path).stream()
                .noneMatch(comment -> RestJson.body(comment).contains(hiddenKey))) {
            api.writeIfExists(ForgeRequest.post(api.url(path), Map.of("body", text + "\n\n" + hiddenKey)));
        }
    }

    @Override
    public final long pullRequestNumber(String webUrl) {
        return Long.parseLong(webUrl.substring(webUrl.lastIndexOf('/') + 1));
    }

    @Override
    public final Optional<String> headCommitIfOpen(long pullRequest) throws RunFailure {
        return api.getIfExists("/pulls/" + pullRequest)
                .filter(pull -> pull.path("state").asText().equals("open"))
                .map(pull -> pull.at("/head/sha").asText());
    }

    @Override
    public List<Retries.Step<List<Feedback>>> failedChecks(String commit) {
        return List.of(() -> failedStatuses(commit));
    }

    /** The combined status has only the latest status of each context. */
    protected final List<Feedback> failedStatuses(String commit) throws RunFailure {
        return api.listIfExists("/commits/" + commit + "/status", "/statuses").stream()
                .filter(status -> outcome(status).matches("failure|error"))
                // The agent has already used its rounds on Postern's own checks.
                .filter(status -> !status.path("context").asText().equals(Forge.CommitStatus.CONTEXT))
                .map(status -> new Feedback(
                        "status-" + commit + "-" + status.path("id").asText(),
                        () -> "The check " + status.path("context").asText() + " failed: "
                                + status.path("description").asText("")))
                .toList();
    }

    @Override
    public final List<Feedback> changeRequests(long pullRequest, Instant since, Consumer<IgnoredReview> ignored)
            throws RunFailure {
        String path = "/pulls/" + pullRequest + "/reviews";
        List<Feedback> feedback = new ArrayList<>();
        for (JsonNode review : unresolvedChangeRequests(api.listIfExists(path))) {
            String id = review.path("id").asText();
            String feedbackId = "review-" + id;
            String author = RestJson.author(review);
            if (RestJson.time(review, "submitted_at").isBefore(since)) {
                ignored.accept(new IgnoredReview(feedbackId, author, "it is older than the issue's label"));
                continue;
            }
            Access access = access(author);
            if (access.canWrite()) {
                feedback.add(new Feedback(
                        feedbackId, () -> describe(review, api.listIfExists(path + "/" + id + "/comments"))));
            } else {
                ignored.accept(new IgnoredReview(feedbackId, author, access.reason()));
            }
        }
        return feedback;
    }

    /** An approval resolves its author's earlier requests. */
    private List<JsonNode> unresolvedChangeRequests(List<JsonNode> reviews) {
        List<JsonNode> unresolved = new ArrayList<>();
        for (JsonNode review : reviews) {
            if (review.path("state").asText().equals("APPROVED")) {
                unresolved.removeIf(earlier -> RestJson.author(earlier).equals(RestJson.author(review)));
            } else if (requestsChanges(review)) {
                unresolved.add(review);
            }
        }
        return unresolved;
    }

    /** Includes only the reviewer's own comments, because anyone may have replied to them. */
    private static String describe(JsonNode review, List<JsonNode> comments) {
        return "A reviewer asks for changes: " + RestJson.body(review)
                + comments.stream()
                        .filter(comment -> RestJson.author(comment).equals(RestJson.author(review)))
                        .map(comment -> "\n\nOn " + comment.path("path").asText() + ", at `"
                                + comment.path("diff_hunk").asText("").lines().reduce("", (_, last) -> last) + "`: "
                                + RestJson.body(comment))
                        .collect(joining());
    }
}
