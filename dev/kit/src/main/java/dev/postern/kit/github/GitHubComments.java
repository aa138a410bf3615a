package dev.postern.kit.github;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The stand-in's comments on issues and pull requests, its reviews, and the comments on diffs. */
public final class GitHubComments {
    /** The author of what is written through the API. It can write, as a machine account can. */
    public static final String API_USER = GitHubStandIn.USER;

    private final GitHubIssues issues;
    private final Map<Long, GitHubComment> all = new ConcurrentSkipListMap<>();
    private final List<GitHubComment> onIssues = new CopyOnWriteArrayList<>();
    private final List<Review> reviews = new CopyOnWriteArrayList<>();
    private final List<OnDiff> onDiffs = new CopyOnWriteArrayList<>();
    private final AtomicLong lastId = new AtomicLong(3_000_000_000L);

    private record Review(GitHubComment text, String state) {}

    /** @param first the id of its thread's first comment */
    private record OnDiff(GitHubComment comment, long review, long first, String path, int line) {}

    GitHubComments(GitHubIssues issues) {
        this.issues = issues;
    }

    public GitHubComment add(int issue, String user, String body) {
        GitHubComment comment = create(issue, user, body);
        onIssues.add(comment);
        return comment;
    }

    public List<GitHubComment> on(int issue) {
        return onIssues.stream().filter(comment -> comment.issue == issue).toList();
    }

    /** @param comments each comment's text, by its author */
    public GitHubComment addReview(int pull, String user, String state, String body, Map<String, String> comments) {
        GitHubComment review = create(pull, user, body);
        reviews.add(new Review(review, state));
        comments.forEach((author, text) -> startThread(review, author, "README.md", 1, text));
        return review;
    }

    /** A single comment is part of a review without a text. */
    public GitHubComment addOnDiff(int pull, String user, String path, int line, String body) {
        return startThread(addReview(pull, user, "COMMENTED", "", Map.of()), user, path, line, body);
    }

    public GitHubComment reply(GitHubComment first, String user, String body) {
        OnDiff start = onDiffs.stream()
                .filter(found -> found.comment().id == first.id && found.first() == first.id)
                .findFirst()
                .orElseThrow();
        GitHubComment comment = create(first.issue, user, body);
        onDiffs.add(new OnDiff(
                comment,
                addReview(first.issue, user, "COMMENTED", "", Map.of()).id,
                first.id,
                start.path(),
                start.line()));
        return comment;
    }

    public List<String> repliesTo(GitHubComment first) {
        return onDiffs.stream()
                .filter(found -> found.first() == first.id)
                .skip(1)
                .map(found -> found.comment().body())
                .toList();
    }

    private GitHubComment startThread(GitHubComment review, String user, String path, int line, String body) {
        GitHubComment comment = create(review.issue, user, body);
        onDiffs.add(new OnDiff(comment, review.id, comment.id, path, line));
        return comment;
    }

    private GitHubComment create(int issue, String user, String body) {
        long id = lastId.incrementAndGet();
        all.put(id, new GitHubComment(issues, id, issue, user, body));
        return byId(Long.toString(id));
    }

    GitHubComment byId(String id) {
        return requireNonNull(all.get(Long.valueOf(id)));
    }

    Server.Response handle(String route, List<String> path, Server.Request request) {
        String body = request.method().equals("GET")
                ? ""
                : request.json().path("body").asText();
        return switch (route) {
            case "GET /issues/comments" ->
                GitHubIssues.page(
                        request,
                        onIssues.stream()
                                .filter(comment -> issues.get(comment.issue).isIn(GitHubStandIn.repoOf(request))
                                        && !comment.updated().isBefore(GitHubIssues.since(request))),
                        GitHubComments::onIssue);
            case "GET /issues/*/comments" ->
                GitHubIssues.page(request, on(Integer.parseInt(path.get(1))).stream(), GitHubComments::onIssue);
            case "GET /issues/comments/*" ->
                Server.Response.json(200, issues.withHtml(onIssue(byId(path.get(2))), request));
            case "POST /issues/*/comments" ->
                Server.Response.json(201, onIssue(add(Integer.parseInt(path.get(1)), API_USER, body)));
            case "PATCH /issues/comments/*" -> {
                byId(path.get(2)).edit(API_USER, body);
                yield Server.Response.json(200, onIssue(byId(path.get(2))));
            }
            case "POST /issues/comments/*/reactions" ->
                Server.Response.json(
                        byId(path.get(2)).react(request.json().path("content").asText()) ? 201 : 200,
                        OpenApi.minimalInstance("reaction"));
            case "GET /pulls/*/reviews" ->
                GitHubIssues.page(
                        request,
                        reviews.stream().filter(review -> review.text().issue == Integer.parseInt(path.get(1))),
                        review -> review.text()
                                .describe("pull-request-review")
                                .put("state", review.state())
                                .put("submitted_at", review.text().created().toString())
                                .without(List.of("created_at", "updated_at")));
            case "GET /pulls/*/comments" ->
                GitHubIssues.page(
                        request,
                        onDiffs.stream().filter(found -> found.comment().issue == Integer.parseInt(path.get(1))),
                        GitHubComments::onDiff);
            case "POST /pulls/*/comments/*/replies" ->
                Server.Response.json(
                        201, reply(byId(path.get(3)), API_USER, body).describe("pull-request-review-comment"));
            default -> throw new AssertionError("the stand-in does not implement " + route);
        };
    }

    private static ObjectNode onIssue(GitHubComment comment) {
        return comment.describe("issue-comment");
    }

    private static ObjectNode onDiff(OnDiff found) {
        ObjectNode comment = found.comment()
                .describe("pull-request-review-comment")
                .put("pull_request_review_id", found.review())
                .put("path", found.path())
                .put("line", found.line())
                .put("side", "RIGHT")
                .put("diff_hunk", "@@ -0,0 +1 @@\n+a line of " + found.path());
        return found.first() == found.comment().id ? comment : comment.put("in_reply_to_id", found.first());
    }
}
