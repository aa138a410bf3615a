package dev.postern.forge.rest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.http.ForgeRequest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What GitHub's and Gitea's issues and reviews have in common. */
public abstract class RestTracker implements IssueTracker {
    public static final Set<String> WRITERS = Set.of("write", "admin", "owner");
    private static final Set<String> ASKS_FOR_CHANGES = Set.of("CHANGES_REQUESTED", "REQUEST_CHANGES");

    public final RestApi api;

    public RestTracker(RestApi api) {
        this.api = api;
    }

    /** The names of the labels that issues here can have. */
    public List<JsonNode> labels() throws RunFailure {
        return api.all("/labels");
    }

    /** The filter is checked again, because Gitea answers an unknown label with every issue. */
    public static List<Listed> oldestFirst(List<JsonNode> issues, String label) {
        return issues.stream()
                .filter(issue -> isOpenWith(issue, label))
                .sorted(Comparator.comparing((JsonNode issue) -> time(issue.path("created_at")))
                        .thenComparingLong(issue -> issue.path("number").asLong()))
                .map(issue -> new Listed(
                        issue.path("number").asLong(),
                        issue.path("updated_at").asText(),
                        issue.hasNonNull("pull_request")))
                .distinct()
                .toList();
    }

    public static boolean isOpenWith(JsonNode issue, String label) {
        return issue.path("state").asText().equals("open")
                && issue.path("labels").valueStream().anyMatch(has -> isNamed(has, label));
    }

    public static boolean isNamed(JsonNode label, String name) {
        return label.path("name").asText().equalsIgnoreCase(name);
    }

    public static Instant time(JsonNode text) {
        return OffsetDateTime.parse(text.asText()).toInstant();
    }

    /** The events from the last one about this label on; empty if there is none. */
    public static List<JsonNode> sinceLastAbout(String label, List<JsonNode> events) {
        int last = IntStream.range(0, events.size())
                .filter(index -> isNamed(events.get(index).path("label"), label))
                .max()
                .orElse(events.size());
        return events.subList(last, events.size());
    }

    @Override
    public final void createMissingLabels(List<String> wanted) throws RunFailure {
        List<JsonNode> existing = labels();
        for (String name : wanted) {
            if (existing.stream().noneMatch(label -> isNamed(label, name))) {
                api.send(ForgeRequest.post(api.at("/labels"), Map.of("name", name, "color", "ededed")))
                        .expect("could not create the label " + name + " in " + api.repo());
            }
        }
    }

    @Override
    public final void addLabel(long issue, String label) throws RunFailure {
        if (api.find("/issues/" + issue).isPresent()) {
            api.label(issue, label);
        }
    }

    @Override
    public final void commentOnce(long issue, String key, String text) throws RunFailure {
        String mark = "<!-- postern " + key + " -->";
        if (api.all("/issues/" + issue + "/comments").stream()
                .noneMatch(comment -> comment.path("body").asText().contains(mark))) {
            api.write(
                    ForgeRequest.post(api.at("/issues/" + issue + "/comments"), Map.of("body", text + "\n\n" + mark)));
        }
    }

    @Override
    public final Optional<String> openHead(long pullRequest) throws RunFailure {
        return api.find("/pulls/" + pullRequest)
                .filter(pull -> pull.path("state").asText().equals("open"))
                .map(pull -> pull.at("/head/sha").asText());
    }

    /** The latest status of each context. GitHub calls its outcome {@code state}, and Gitea {@code status}. */
    @Override
    public List<Feedback> failedChecks(String commit) throws RunFailure {
        return api.all("/commits/" + commit + "/status", "/statuses").stream()
                .filter(status -> status.path(status.has("state") ? "state" : "status")
                        .asText()
                        .matches("failure|error"))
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
        List<JsonNode> standing = new ArrayList<>();
        for (JsonNode review : api.all(path)) {
            String state = review.path("state").asText();
            if (state.equals("APPROVED")) {
                standing.removeIf(earlier -> author(earlier).equals(author(review)));
            } else if (ASKS_FOR_CHANGES.contains(state)
                    && !review.path("dismissed").asBoolean()) {
                standing.add(review);
            }
        }
        List<Feedback> feedback = new ArrayList<>();
        for (JsonNode review : standing) {
            String id = "review-" + review.path("id").asText();
            if (time(review.path("submitted_at")).isBefore(since)) {
                ignored.accept(new IgnoredReview(id, author(review), "it is older than the issue's label"));
                continue;
            }
            Access access = access(author(review));
            if (access.canWrite()) {
                feedback.add(new Feedback(
                        id,
                        () -> describe(
                                review, api.all(path + "/" + review.path("id").asText() + "/comments"))));
            } else {
                ignored.accept(new IgnoredReview(id, author(review), access.whyNot()));
            }
        }
        return feedback;
    }

    /** Only the reviewer's own comments: anyone may have replied to them. */
    private static String describe(JsonNode review, List<JsonNode> comments) {
        return "A reviewer asks for changes: " + review.path("body").asText("")
                + comments.stream()
                        .filter(comment -> author(comment).equals(author(review)))
                        .map(comment -> "\n\nOn " + comment.path("path").asText() + ", at `"
                                + comment.path("diff_hunk").asText("").lines().reduce("", (_, last) -> last) + "`: "
                                + comment.path("body").asText(""))
                        .collect(joining());
    }

    public static String author(JsonNode written) {
        return written.at("/user/login").asText("");
    }
}
