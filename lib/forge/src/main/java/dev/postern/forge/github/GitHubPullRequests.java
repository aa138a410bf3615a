package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Remark;
import dev.postern.forge.http.Retries;
import dev.postern.forge.rest.CommentKey;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestFeedback;
import dev.postern.forge.rest.RestJson;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class GitHubPullRequests extends RestFeedback {
    private static final String EDITOR_QUERY =
            "query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt editor { login } } } }";

    private final GitHubChecks checks;

    GitHubPullRequests(RestApi api) {
        super(api);
        checks = new GitHubChecks(api);
    }

    /** The time of a comment's update also moves without an edit, so only GraphQL can tell. */
    Remark remarkOfComment(JsonNode comment) {
        return remark(
                comment,
                "created_at",
                () -> !comment.path("updated_at").equals(comment.path("created_at")) && wasEditedByOther(comment));
    }

    @Override
    protected Remark remarkOfReview(JsonNode review) {
        return remark(review, "submitted_at", () -> wasEditedByOther(review));
    }

    private static Remark remark(JsonNode item, String timeField, Retries.Step<Boolean> edited) {
        return new Remark(
                RestJson.author(item),
                item.at("/user/type").asText().equals("Bot"),
                RestJson.time(item, timeField),
                RestJson.body(item),
                edited);
    }

    private boolean wasEditedByOther(JsonNode item) throws RunFailure {
        JsonNode node = new GitHubGraphQl(api)
                .send(EDITOR_QUERY, Map.of("id", item.path("node_id").asText()), "could not ask who edited a comment")
                .path("node");
        return !node.isObject()
                || (node.hasNonNull("lastEditedAt")
                        && !node.at("/editor/login").asText().equals(RestJson.author(item)));
    }

    /** GitHub starts to work this out when it is asked, and answers with null until it knows. */
    @Override
    public Mergeability mergeability(long number) throws RunFailure {
        JsonNode mergeable = api.get("/pulls/" + number)
                .expect("could not read pull request " + number)
                .path("mergeable");
        if (!mergeable.isBoolean()) {
            return Mergeability.UNKNOWN;
        }
        return mergeable.asBoolean() ? Mergeability.CLEAN : Mergeability.CONFLICT;
    }

    @Override
    public Optional<String> branchTip(String branch) throws RunFailure {
        return branch(branch).map(found -> found.at("/commit/sha").asText());
    }

    /** GitHub has check runs as well as commit statuses. */
    @Override
    public List<Retries.Step<Checks>> checks(String ref) {
        return List.of(() -> checks.of(ref), () -> statuses(ref));
    }

    @Override
    protected String outcome(JsonNode status) {
        return status.path("state").asText();
    }

    @Override
    protected Optional<Verdict> verdict(JsonNode review) {
        return switch (review.path("state").asText()) {
            case "APPROVED" -> Optional.of(Verdict.APPROVED);
            case "CHANGES_REQUESTED" -> Optional.of(Verdict.CHANGES_REQUESTED);
            case "COMMENTED" -> Optional.of(Verdict.COMMENTED);
            default -> Optional.empty();
        };
    }

    @Override
    public List<ReviewComment> reviewComments(long number) throws RunFailure {
        return api.listIfExists(commentsPath(number)).stream()
                .filter(comment -> !CommentKey.hasAny(comment))
                .map(comment -> new ReviewComment(
                        comment.path("id").asLong(),
                        comment.path("pull_request_review_id").asLong(),
                        threadOf(comment),
                        remarkOfComment(comment)))
                .toList();
    }

    /** A thread is named by its first comment. One on a line that has changed since has only its original line. */
    private static ReviewThread threadOf(JsonNode comment) {
        return new ReviewThread(
                comment.path(comment.hasNonNull("in_reply_to_id") ? "in_reply_to_id" : "id")
                        .asText(),
                comment.path("path").asText(),
                comment.path(comment.hasNonNull("line") ? "line" : "original_line")
                        .asLong(),
                comment.path("side").asText().equals("LEFT"),
                comment.path("diff_hunk").asText(""));
    }

    @Override
    public boolean replyOnce(long number, ReviewThread thread, String key, String text) throws RunFailure {
        return api.listIfExists(commentsPath(number)).stream().anyMatch(comment -> CommentKey.has(comment, key))
                || api.post(
                                commentsPath(number) + "/" + RestApi.encode(thread.id()) + "/replies",
                                Map.of("body", CommentKey.append(text, key)))
                        .unlessTransient("could not answer a review comment")
                        .ok();
    }

    private static String commentsPath(long number) {
        return "/pulls/" + number + "/comments";
    }
}
