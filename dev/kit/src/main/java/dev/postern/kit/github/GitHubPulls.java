package dev.postern.kit.github;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The stand-in's pull requests. */
public final class GitHubPulls {
    private static final String PATH = "/repos/{owner}/{repo}/pulls";

    private final String url;
    private final GitHubRepositories repositories;
    private final GitHubIssues issues;
    private final SequencedMap<Integer, Pull> pulls = new TreeMap<>();
    private final List<String> reviewers = new ArrayList<>();

    /** Each pull request's state and timestamps, by its number. */
    private final Map<Integer, ObjectNode> states = new HashMap<>();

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

    GitHubPulls(String url, GitHubRepositories repositories, GitHubIssues issues) {
        this.issues = issues;
        this.repositories = repositories;
        this.url = url;
    }

    public synchronized List<Pull> all() {
        return List.copyOf(pulls.values());
    }

    /** Adds a pull request that someone else opened. */
    public Pull add(String repo, String source, String head, String base) {
        return add(repo, source, head, base, Server.JSON.createObjectNode());
    }

    private synchronized Pull add(String repo, String source, String head, String base, JsonNode fields) {
        int number = issues.open(fields.path("body").asText())
                .asPullRequest()
                .in(repo)
                .number();
        pulls.put(
                number,
                new Pull(
                        number,
                        url + "/" + repo + "/pull/" + number,
                        repo,
                        source,
                        head,
                        base,
                        fields.path("title").asText(),
                        fields.path("body").asText(),
                        fields.path("draft").asBoolean()));
        states.put(
                number,
                Server.JSON
                        .createObjectNode()
                        .put("state", "open")
                        .put("created_at", Instant.now().toString()));
        markUpdated(number);
        return get(number);
    }

    public synchronized void close(int number) {
        issues.get(number).close();
        markUpdated(number).put("state", "closed");
    }

    /** Records a merge that the test has made with git. */
    public synchronized void markMerged(int number, String mergeCommit) {
        issues.get(number).close();
        markUpdated(number)
                .put("state", "closed")
                .put("merged_at", Instant.now().toString())
                .put("merge_commit_sha", mergeCommit);
    }

    public synchronized void setBody(int number, String body) {
        replace(number, body, get(number).draft());
    }

    /** A pull request's node id is its number. */
    synchronized Server.Response changeDraft(JsonNode mutation) {
        int number = mutation.at("/variables/id").asInt();
        replace(number, get(number).body(), mutation.path("query").asText().contains("convertPullRequestToDraft"));
        return Server.Response.json(200, Map.of("data", Map.of()));
    }

    private void replace(int number, String body, boolean draft) {
        Pull old = get(number);
        pulls.put(
                number,
                new Pull(
                        number, old.url(), old.repo(), old.source(), old.head(), old.base(), old.title(), body, draft));
        markUpdated(number);
    }

    private Pull get(int number) {
        return requireNonNull(pulls.get(number));
    }

    private ObjectNode markUpdated(int number) {
        issues.touch(number);
        return state(number).put("updated_at", Instant.now().toString());
    }

    private ObjectNode state(int number) {
        return requireNonNull(states.get(number));
    }

    private boolean hasState(String state, Pull pull) {
        return state.equals("all")
                || state(pull.number()).path("state").asText().equals(state);
    }

    /** As GraphQL spells it. */
    synchronized Optional<String> stateOf(String repo, int number) {
        return Optional.ofNullable(pulls.get(number))
                .filter(pull -> repositories.currentName(pull.repo()).equals(repo))
                .map(_ -> state(number).has("merged_at")
                        ? "MERGED"
                        : state(number).path("state").asText().toUpperCase(Locale.ROOT));
    }

    synchronized boolean has(String number) {
        return states.containsKey(Integer.valueOf(number));
    }

    synchronized Server.Response handle(String route, int number, Server.Request request, OpenApi operation) {
        if (route.equals("PATCH /pulls/*")) {
            String body = request.json().path("body").asText();
            if (body.length() > 65_536) {
                return invalid("body is too long");
            }
            setBody(number, body);
        }
        Pull pull = get(number);
        return Server.Response.json(
                200,
                route.endsWith("/commits")
                        ? repositories
                                .git(pull.source(), "rev-list", "--reverse", pull.base() + ".." + pull.head(), "--")
                                .filter(_ -> isFirstPage(request.query()))
                                .map(GitHubRepositories::commit)
                                .toList()
                        : describe(pull, operation.minimalReply(200))
                                .put(
                                        "mergeable",
                                        repositories
                                                .git(
                                                        pull.source(),
                                                        "merge-tree",
                                                        "--write-tree",
                                                        pull.base(),
                                                        pull.head())
                                                .findAny()
                                                .isPresent()));
    }

    /** Every list fits on one page. */
    private static boolean isFirstPage(Map<String, String> query) {
        return query.getOrDefault("page", "1").equals("1");
    }

    synchronized Server.Response list(String repo, Map<String, String> query) {
        String head = query.getOrDefault("head", "");
        return Server.Response.json(
                200,
                pulls.reversed().values().stream()
                        .filter(pull -> isFirstPage(query) && hasState(query.getOrDefault("state", "open"), pull))
                        .filter(pull ->
                                pull.repo().equals(repo) && pull.base().equals(query.getOrDefault("base", pull.base())))
                        .filter(pull -> !head.contains(":") || pull.label().equals(head))
                        .map(pull ->
                                describe(pull, OpenApi.operation("GET", PATH).minimalReply(200)))
                        .toList());
    }

    /** @param hasAccess whether the caller may read a repository, or write to it */
    synchronized Server.Response create(String repo, JsonNode fields, BiPredicate<String, Boolean> hasAccess) {
        String[] head = fields.path("head").asText().split(":");
        String source =
                head.length == 1 ? repo : fields.path("head_repo").asText(head[0] + repo.substring(repo.indexOf('/')));
        String branch = head[head.length - 1];
        String base = fields.path("base").asText();
        if (!source.equals(repo)
                && fields.path("maintainer_can_modify").asBoolean(true)
                && !hasAccess.test(source, true)) {
            return invalid("fork_collab Fork collab can't be granted by someone without permission");
        }
        if (repositories.isPrivate(source) && !hasAccess.test(source, false)) {
            return invalid("not all refs are readable");
        }
        if (fields.path("title").asText().length() > 256
                || fields.path("body").asText().length() > 65_536) {
            return invalid("title or body is too long");
        }
        if (pulls.values().stream()
                .filter(pull -> hasState("open", pull))
                .anyMatch(pull -> List.of(pull.repo(), pull.source(), pull.head(), pull.base())
                        .equals(List.of(repo, source, branch, base)))) {
            return invalid("A pull request already exists for " + branch + ".");
        }
        return Server.Response.json(
                201,
                describe(
                        add(repo, source, branch, base, fields),
                        OpenApi.operation("POST", PATH).minimalReply(201)));
    }

    synchronized Server.Response requestReview(JsonNode request, boolean seesTeams, OpenApi operation) {
        if (!seesTeams && !request.path("team_reviewers").isEmpty()) {
            return invalid("Could not resolve to a node with the global id of 'T_1'.");
        }
        List<String> names = Stream.of("reviewers", "team_reviewers")
                .flatMap(field -> request.path(field).valueStream())
                .map(JsonNode::asText)
                .toList();
        if (names.contains(GitHubStandIn.USER)) {
            return invalid("Review cannot be requested from pull request author.");
        }
        reviewers.addAll(names);
        return Server.Response.json(201, operation.minimalReply(201));
    }

    /** The users and teams whose review was requested, on any pull request. */
    public synchronized List<String> reviewers() {
        return List.copyOf(reviewers);
    }

    static Server.Response invalid(String message) {
        return Server.Response.json(
                422,
                Map.of(
                        "message",
                        "Validation Failed",
                        "documentation_url",
                        "https://example.com",
                        "errors",
                        List.of(Map.of("resource", "PullRequest", "code", "custom", "message", message))));
    }

    private ObjectNode describe(Pull pull, ObjectNode reply) {
        reply.put("number", pull.number())
                .put("html_url", pull.url())
                .put("node_id", Integer.toString(pull.number()))
                .put("draft", pull.draft())
                .put("title", pull.title())
                .put("body", pull.body())
                .setAll(state(pull.number()));
        repositories
                .tip(pull.source(), pull.head())
                .ifPresent(tip -> reply.withObject("/head").put("sha", tip));
        reply.withObject("/head").put("ref", pull.head()).withObject("/repo").put("full_name", pull.source());
        reply.withObject("/base").put("ref", pull.base()).withObject("/repo").put("full_name", pull.repo());
        return reply;
    }
}
