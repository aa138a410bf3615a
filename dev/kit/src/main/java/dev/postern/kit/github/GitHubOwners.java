package dev.postern.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The stand-in's answers for many repositories at once: the lists of an owner, and GraphQL queries with one alias for each repository. */
public final class GitHubOwners {

    private static final Pattern ALIAS =
            Pattern.compile("(r\\d+): repository\\(owner: \"([^\"]+)\", name: \"([^\"]+)\"\\) (.*)");
    private static final Pattern PULL_REQUEST = Pattern.compile("pullRequest\\(number: (\\d+)");

    private final GitHubRepositories repositories;
    private final GitHubIssues issues;
    private final GitHubPulls pulls;
    private final Set<String> users = ConcurrentHashMap.newKeySet();

    GitHubOwners(GitHubRepositories repositories, GitHubIssues issues, GitHubPulls pulls) {
        this.repositories = repositories;
        this.issues = issues;
        this.pulls = pulls;
    }

    /** By default, the owner of a repository is an organization. */
    public void markAsUser(String owner) {
        users.add(owner);
    }

    /** Whether the path names an organization or a user that does not exist as such. */
    boolean namesUnknownOwner(String template, Server.Request request) {
        if (!template.matches("/(orgs|users)/.*")) {
            return false;
        }
        String owner = ownerIn(request);
        return reposOf(owner).findAny().isEmpty() || (template.startsWith("/orgs/") && users.contains(owner));
    }

    /** Returns empty for a request that is about something else. */
    Optional<Server.Response> handle(String template, Server.Request request, OpenApi operation) {
        return Optional.ofNullable(
                switch (template) {
                    case "/orgs/{org}/repos" -> page(request, reposOf(ownerIn(request)), operation.minimalReply(200));
                    case "/user/repos" -> page(request, repositories.all().stream(), operation.minimalReply(200));
                    case "/users/{username}" -> Server.Response.json(200, OpenApi.minimalInstance("public-user"));
                    case "/installation/repositories" ->
                        Server.Response.json(
                                200,
                                Map.of(
                                        "total_count",
                                        repositories.all().size(),
                                        "repositories",
                                        GitHubIssues.itemsOfPage(request, repositories.all().stream())
                                                .map(repo -> repositories.describeInList(
                                                        repo, OpenApi.minimalInstance("repository")))
                                                .toList()));
                    default -> null;
                });
    }

    private Server.Response page(Server.Request request, Stream<String> repos, ObjectNode minimal) {
        return GitHubIssues.page(request, repos, repo -> repositories.describeInList(repo, minimal));
    }

    private static String ownerIn(Server.Request request) {
        return request.uri().getPath().replaceFirst("/api/v3/\\w+/([^/]+).*", "$1");
    }

    private Stream<String> reposOf(String owner) {
        return repositories.all().stream().filter(repo -> repo.startsWith(owner + "/"));
    }

    static boolean isBatch(JsonNode request) {
        return ALIAS.matcher(request.path("query").asText()).find();
    }

    Server.Response handleBatch(JsonNode request) {
        ObjectNode answer = Server.JSON.createObjectNode();
        ALIAS.matcher(request.path("query").asText()).results().forEach(alias -> {
            String repo = repositories.currentName(alias.group(2) + "/" + alias.group(3));
            if (repositories.exists(repo)) {
                describe(
                        repo,
                        alias.group(4),
                        request.at("/variables/label").asText(),
                        answer.withObject("/data").putObject(alias.group(1)));
            } else {
                answer.withObject("/data").putNull(alias.group(1));
                answer.withArray("errors")
                        .addObject()
                        .put("type", "NOT_FOUND")
                        .putArray("path")
                        .add(alias.group(1));
            }
        });
        return Server.Response.json(200, answer);
    }

    private void describe(String repo, String fields, String label, ObjectNode answer) {
        if (fields.contains("isEmpty")) {
            answer.put("isEmpty", repositories.isEmpty(repo));
            return;
        }
        Matcher pullRequest = PULL_REQUEST.matcher(fields);
        if (pullRequest.find()) {
            answer.put("databaseId", repositories.idOf(repo)).putNull("pullRequest");
            pulls.stateOf(repo, Integer.parseInt(pullRequest.group(1)))
                    .ifPresent(state -> answer.putObject("pullRequest").put("state", state));
            return;
        }
        answer.putNull("label").putObject("labelled").put("totalCount", issues.countOpenIssues(repo, label));
        if (issues.labelsIn(repo).contains(label)) {
            answer.putObject("label").put("id", label);
        }
        if (fields.contains("updatedAt")) {
            Stream.of("issues", "pullRequests").forEach(list -> {
                ArrayNode nodes = answer.putObject(list).putArray("nodes");
                issues.lastUpdate(repo, list.equals("pullRequests"))
                        .ifPresent(time -> nodes.addObject().put("updatedAt", time.toString()));
            });
        }
    }
}
