package dev.postern.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The checks and reviews of the stand-in's one watched pull request. */
public final class GitHubFeedback {
    private final Map<String, List<ObjectNode>> checksByCommit = new HashMap<>();
    private final List<ObjectNode> reviews = new ArrayList<>();
    private final Map<String, List<ObjectNode>> commentsByReview = new HashMap<>();
    private String head = "0".repeat(40);
    private String state = "open";
    private String logUrl = "";
    private int lastId;

    public synchronized void pushNewCommit() {
        head = "%040d".formatted(++lastId);
    }

    public synchronized void close() {
        state = "closed";
    }

    /** Adds a GitHub Actions job on the head commit, whose log is at this address. */
    public synchronized void addCheck(String name, String conclusion, String log) {
        ObjectNode run = OpenApi.minimalInstance("check-run")
                .put("id", ++lastId)
                .put("name", name)
                .put("conclusion", conclusion);
        ObjectNode app = OpenApi.minimalInstance("integration").put("slug", "github-actions");
        run.set("app", app);
        checksByCommit.computeIfAbsent(head, _ -> new ArrayList<>()).add(run);
        logUrl = log;
    }

    /** @param comments each comment's text, by its author */
    public synchronized void addReview(String user, String verdict, String body, Map<String, String> comments) {
        reviews.add(withAuthor(
                user,
                OpenApi.minimalInstance("pull-request-review")
                        .put("id", ++lastId)
                        .put("state", verdict)
                        .put("body", body)
                        .put("submitted_at", "2026-06-01T00:00:00Z")));
        commentsByReview.put(
                Integer.toString(lastId),
                comments.entrySet().stream()
                        .map(comment -> withAuthor(
                                comment.getKey(),
                                OpenApi.minimalInstance("review-comment").put("body", comment.getValue())))
                        .toList());
    }

    private static ObjectNode withAuthor(String user, ObjectNode written) {
        return written.set("user", OpenApi.minimalInstance("simple-user").put("login", user));
    }

    synchronized Server.Response handle(String route, List<String> path, OpenApi operation) {
        return switch (route) {
            case "GET /pulls/*" -> {
                ObjectNode pull = operation.minimalReply(200).put("state", state);
                pull.withObject("/head").put("sha", head);
                yield Server.Response.json(200, pull);
            }
            case "GET /pulls/*/reviews" -> Server.Response.json(200, reviews);
            case "GET /pulls/*/reviews/*/comments" ->
                Server.Response.json(200, commentsByReview.getOrDefault(path.get(3), List.of()));
            case "GET /commits/*/check-runs" ->
                Server.Response.json(
                        200,
                        Map.of("total_count", 1, "check_runs", checksByCommit.getOrDefault(path.get(1), List.of())));
            case "GET /commits/*/status" ->
                Server.Response.json(200, operation.minimalReply(200).put("state", "pending"));
            case "GET /actions/jobs/*/logs" -> Server.Response.redirect(302, logUrl);
            default -> throw new AssertionError("the stand-in does not implement " + route);
        };
    }
}
