package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks and reviews, for forges whose API is modelled on GitHub's. */
public abstract class RestFeedback implements PullRequestFeedback {
    protected final RestApi api;

    protected RestFeedback(RestApi api) {
        this.api = api;
    }

    /** Returns the outcome of a commit status, such as {@code failure}. */
    protected abstract String outcome(JsonNode status);

    /** Returns empty for a review that is a draft or was dismissed. */
    protected abstract Optional<Verdict> verdict(JsonNode review);

    protected abstract Remark remarkOfReview(JsonNode review);

    @Override
    public final Optional<OpenPullRequest> findOpen(long number) throws RunFailure {
        return api.getIfExists("/pulls/" + number)
                .filter(pull -> pull.path("state").asText().equals("open"))
                .map(pull -> new OpenPullRequest(
                        pull.at("/head/sha").asText(),
                        pull.at("/head/ref").asText(),
                        pull.at("/base/ref").asText(),
                        !pull.at("/head/repo/full_name").equals(pull.at("/base/repo/full_name"))
                                || pull.at("/head/ref").asText().startsWith("refs/")));
    }

    protected final Optional<JsonNode> branch(String name) throws RunFailure {
        return api.getIfExists("/branches/" + RestApi.encodeBranch(name));
    }

    /** The combined status has only the latest status of each context. */
    protected final Checks statuses(String ref) throws RunFailure {
        List<JsonNode> statuses = api.listIfExists("/commits/" + RestApi.encode(ref) + "/status", "/statuses").stream()
                // The agent has already used its rounds on Postern's own checks.
                .filter(status -> !nameOf(status).equals(Forge.CommitStatus.CONTEXT))
                .toList();
        return new Checks(
                statuses.stream()
                        .filter(status -> outcome(status).matches("failure|error"))
                        .map(status -> new FailedCheck(
                                "status-" + ref + "-" + status.path("id").asText(),
                                nameOf(status),
                                () -> describeFailure(status)))
                        .toList(),
                statuses.stream()
                        .filter(status -> outcome(status).equals("pending"))
                        .map(RestFeedback::nameOf)
                        .toList());
    }

    private static String describeFailure(JsonNode status) {
        String details = status.path("target_url").asText("");
        return "The check " + nameOf(status) + " failed: "
                + status.path("description").asText("") + (details.isBlank() ? "" : "\nIts details are at " + details);
    }

    private static String nameOf(JsonNode status) {
        return status.path("context").asText();
    }

    @Override
    public final List<Review> reviews(long number) throws RunFailure {
        List<Review> reviews = new ArrayList<>();
        for (JsonNode review : allReviews(number)) {
            if (review.path("state").asText().equals("APPROVED")) {
                reviews.removeIf(earlier -> earlier.verdict() == Verdict.CHANGES_REQUESTED
                        && earlier.remark().author().equals(RestJson.author(review)));
            }
            verdict(review)
                    .ifPresent(verdict ->
                            reviews.add(new Review(review.path("id").asLong(), verdict, remarkOfReview(review))));
        }
        return reviews;
    }

    protected final List<JsonNode> allReviews(long number) throws RunFailure {
        return api.listIfExists("/pulls/" + number + "/reviews");
    }
}
