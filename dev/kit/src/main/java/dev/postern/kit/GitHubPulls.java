package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The stand-in's open pull requests. */
public final class GitHubPulls {
    private static final String PATH = "/repos/{owner}/{repo}/pulls";

    private final String url;
    private final List<Pull> pulls = new ArrayList<>();

    /** @param source the repository that holds {@code head} */
    public record Pull(
            int number,
            String url,
            String repo,
            String source,
            String head,
            String base,
            String title,
            String body,
            boolean draft) {
        String label() {
            return source.split("/")[0] + ":" + head;
        }
    }

    GitHubPulls(String url) {
        this.url = url;
    }

    public synchronized List<Pull> all() {
        return List.copyOf(pulls);
    }

    /** One that someone else opened. */
    public Pull add(String repo, String source, String head, String base) {
        return add(repo, source, head, base, Server.JSON.createObjectNode());
    }

    private synchronized Pull add(String repo, String source, String head, String base, JsonNode fields) {
        int number = pulls.size() + 1;
        pulls.add(new Pull(
                number,
                url + "/" + repo + "/pull/" + number,
                repo,
                source,
                head,
                base,
                fields.path("title").asText(),
                fields.path("body").asText(),
                fields.path("draft").asBoolean()));
        return pulls.getLast();
    }

    synchronized Server.Answer list(String repo, Map<String, String> query) {
        String head = query.getOrDefault("head", "");
        return Server.Answer.json(
                200,
                pulls.stream()
                        .filter(pull ->
                                pull.repo().equals(repo) && pull.base().equals(query.getOrDefault("base", pull.base())))
                        .filter(pull -> !head.contains(":") || pull.label().equals(head))
                        .map(pull ->
                                describe(pull, OpenApi.operation("GET", PATH).blankReply(200)))
                        .toList());
    }

    synchronized Server.Answer create(String repo, JsonNode fields) {
        String[] head = fields.path("head").asText().split(":");
        String source =
                head.length == 1 ? repo : fields.path("head_repo").asText(head[0] + repo.substring(repo.indexOf('/')));
        String branch = head[head.length - 1];
        String base = fields.path("base").asText();
        if (fields.path("title").asText().length() > 256
                || fields.path("body").asText().length() > 65_536) {
            return invalid("title or body is too long");
        }
        if (pulls.stream()
                .anyMatch(pull -> List.of(pull.repo(), pull.source(), pull.head(), pull.base())
                        .equals(List.of(repo, source, branch, base)))) {
            return invalid("A pull request already exists for " + branch + ".");
        }
        return Server.Answer.json(
                201,
                describe(
                        add(repo, source, branch, base, fields),
                        OpenApi.operation("POST", PATH).blankReply(201)));
    }

    private static Server.Answer invalid(String message) {
        return Server.Answer.json(
                422,
                Map.of(
                        "message",
                        "Validation Failed",
                        "documentation_url",
                        "https://example.com",
                        "errors",
                        List.of(Map.of("resource", "PullRequest", "code", "custom", "message", message))));
    }

    private static ObjectNode describe(Pull pull, ObjectNode reply) {
        reply.put("number", pull.number())
                .put("html_url", pull.url())
                .put("state", "open")
                .put("title", pull.title());
        reply.withObject("/head").put("ref", pull.head()).withObject("/repo").put("full_name", pull.source());
        reply.withObject("/base").put("ref", pull.base()).withObject("/repo").put("full_name", pull.repo());
        return reply;
    }
}
