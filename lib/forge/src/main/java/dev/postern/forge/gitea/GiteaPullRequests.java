package dev.postern.forge.gitea;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Remark;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.Retries;
import dev.postern.forge.rest.CommentKey;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestFeedback;
import dev.postern.forge.rest.RestJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

final class GiteaPullRequests extends RestFeedback {
    GiteaPullRequests(RestApi api) {
        super(api);
    }

    /** Anyone who may manage issues can edit a comment, and Gitea does not say who did. */
    static Remark remarkOfComment(JsonNode comment) {
        Instant created = RestJson.time(comment, "created_at");
        return remark(comment, created, RestJson.time(comment, "updated_at").isAfter(created));
    }

    /** Gitea's own users, such as that of Actions, have negative ids. */
    private static Remark remark(JsonNode item, Instant at, boolean edited) {
        return new Remark(
                RestJson.author(item), item.at("/user/id").asLong() < 0, at, RestJson.body(item), () -> edited);
    }

    /** Gitea also calls a draft unmergeable, so a conflict is reported only if both sides have changed one file. */
    @Override
    public Mergeability mergeability(long number) throws RunFailure {
        JsonNode pull = api.get("/pulls/" + number).expect("could not read pull request " + number);
        String forkPoint = pull.path("merge_base").asText();
        String base = pull.at("/base/sha").asText();
        if (pull.path("mergeable").asBoolean() || forkPoint.equals(base)) {
            return Mergeability.CLEAN;
        }
        if (!pull.path("draft").asBoolean()) {
            return Mergeability.CONFLICT;
        }
        Set<String> ofBase = api.getIfExists("/compare/" + forkPoint + "..." + base).stream()
                .flatMap(comparison -> comparison.findValuesAsText("filename").stream())
                .collect(toSet());
        return api.listIfExists("/pulls/" + number + "/files").stream()
                        .anyMatch(file -> ofBase.contains(file.path("filename").asText())
                                || ofBase.contains(
                                        file.path("previous_filename").asText()))
                ? Mergeability.CONFLICT
                : Mergeability.CLEAN;
    }

    @Override
    public Optional<String> branchTip(String branch) throws RunFailure {
        return branch(branch).map(found -> found.at("/commit/id").asText());
    }

    @Override
    public List<Retries.Step<Checks>> checks(String ref) {
        return List.of(() -> statuses(ref));
    }

    @Override
    protected String outcome(JsonNode status) {
        return status.path("status").asText();
    }

    @Override
    protected Optional<Verdict> verdict(JsonNode review) {
        if (review.path("dismissed").asBoolean()) {
            return Optional.empty();
        }
        return switch (review.path("state").asText()) {
            case "APPROVED" -> Optional.of(Verdict.APPROVED);
            case "REQUEST_CHANGES" -> Optional.of(Verdict.CHANGES_REQUESTED);
            case "COMMENT" -> Optional.of(Verdict.COMMENTED);
            default -> Optional.empty();
        };
    }

    /** The API gives the text as it was submitted, whatever has been edited since. */
    @Override
    protected Remark remarkOfReview(JsonNode review) {
        return remark(review, RestJson.time(review, "submitted_at"), false);
    }

    @Override
    public List<ReviewComment> reviewComments(long number) throws RunFailure {
        List<ReviewComment> comments = new ArrayList<>();
        for (JsonNode review : reviewsWithComments(number)) {
            for (JsonNode comment : commentsOf(number, review)) {
                if (!CommentKey.hasAny(comment) && !comment.hasNonNull("resolver")) {
                    comments.add(new ReviewComment(
                            comment.path("id").asLong(),
                            review.path("id").asLong(),
                            threadOf(comment),
                            remarkOfComment(comment)));
                }
            }
        }
        comments.sort(Comparator.comparingLong(ReviewComment::id));
        return comments;
    }

    /** Gitea has no threads of its own. It shows the comments on one line together. */
    private static ReviewThread threadOf(JsonNode comment) {
        String path = comment.path("path").asText();
        boolean deleted = comment.path("position").asLong() == 0;
        long line = comment.path(deleted ? "original_position" : "position").asLong();
        return new ReviewThread(
                (deleted ? -line : line) + ":" + path,
                path,
                line,
                deleted,
                comment.path("diff_hunk").asText(""));
    }

    /** The API takes a comment only as part of a review. It answers with 500 if the line no longer exists. */
    @Override
    public boolean replyOnce(long number, ReviewThread thread, String key, String text) throws RunFailure {
        for (JsonNode review : reviewsWithComments(number)) {
            if (commentsOf(number, review).stream().anyMatch(comment -> CommentKey.has(comment, key))) {
                return true;
            }
        }
        Map<String, Object> comment = Map.of(
                "path",
                thread.path(),
                thread.deletedLine() ? "old_position" : "new_position",
                thread.line(),
                "body",
                CommentKey.append(text, key));
        ForgeResponse response =
                api.post("/pulls/" + number + "/reviews", Map.of("event", "COMMENT", "comments", List.of(comment)));
        return response.status() != 500
                && response.unlessTransient("could not answer a review comment").ok();
    }

    private List<JsonNode> reviewsWithComments(long number) throws RunFailure {
        return allReviews(number).stream()
                .filter(review -> review.path("comments_count").asInt() > 0
                        && !review.path("state").asText().equals("PENDING"))
                .toList();
    }

    /** This list has no pages. */
    private List<JsonNode> commentsOf(long number, JsonNode review) throws RunFailure {
        return api
                .getIfExists(
                        "/pulls/" + number + "/reviews/" + review.path("id").asLong() + "/comments")
                .stream()
                .flatMap(JsonNode::valueStream)
                .toList();
    }
}
