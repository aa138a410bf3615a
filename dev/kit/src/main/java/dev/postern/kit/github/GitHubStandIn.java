package dev.postern.kit.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.kit.Command;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A GitHub Enterprise with private repositories: real git, and the part of the API that Postern calls. Each API
 * request and reply is checked against GitHub's OpenAPI description, and {@link #close} fails if any was wrong.
 */
public final class GitHubStandIn implements AutoCloseable {
    /** A personal token, which may do anything. */
    public static final String TOKEN = "stand-in-token-0123456789";

    /** It may do anything but call the Checks API, which GitHub offers to no fine-grained token. */
    public static final String FINE_GRAINED_TOKEN = "github_pat_stand-in-0123456789";

    /** The owner of both personal tokens. */
    public static final String USER = "token-owner";

    private static final Pattern REPO = Pattern.compile("^(?:/api/v3/repos)?/([^/]+/[^/]+?)(?:\\.git)?(?:/|$)");
    private static final String BRANCH = "(/repos/[^/]+/[^/]+(?:/rules)?/branches/)(.+)";
    private static final Server.Response BAD_CREDENTIALS =
            Server.Response.json(401, Map.of("message", "Bad credentials"));
    private static final Server.Response NOT_FOUND = Server.Response.json(404, Map.of("message", "Not Found"));
    private static final Server.Response FORBIDDEN =
            Server.Response.json(403, Map.of("message", "Resource not accessible by integration"));

    private final Path root;
    private final Server server;
    private final GitHubRepositories repositories;
    private final GitHubPulls pulls;
    private final GitHubCommits commits;
    private final GitHubUploads uploads;
    private final GitHubIssues issues;
    private final GitHubFeedback feedback;
    private final GitHubOwners owners;
    private final GitHubApps apps = new GitHubApps();
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private volatile Interceptor interceptor = (request, next) -> next.handle(request);

    /** Sits between the client and the stand-in, to inject faults. An exception drops the connection. */
    public interface Interceptor {
        Server.Response intercept(Server.Request request, Server.Handler next) throws IOException;
    }

    public GitHubStandIn(Path root, String address) {
        this(root, address, null);
    }

    public GitHubStandIn(Path root, String address, @Nullable SSLContext tls) {
        this.root = root;
        this.server = new Server(address, 0, tls, request -> interceptor.intercept(request, this::handle));
        this.repositories = new GitHubRepositories(root);
        this.uploads = new GitHubUploads(server.url());
        this.issues = new GitHubIssues(uploads);
        this.feedback = new GitHubFeedback(issues);
        this.pulls = new GitHubPulls(server.url(), repositories, issues);
        this.commits = new GitHubCommits(root);
        this.owners = new GitHubOwners(repositories, issues, pulls);
    }

    /** Makes a repository whose main branch has one commit, and returns its folder. */
    public Path createRepository(String fullName) {
        Command.sh(root, """
                git init -q --bare -b main %1$s.git && cd %1$s.git
                git config uploadpack.allowReachableSHA1InWant true
                tree=$(printf '100644 blob %%s\\tREADME.md\\n' "$(echo '# App' | git hash-object -w --stdin)" | git mktree)
                git update-ref refs/heads/main "$(git commit-tree -m Start "$tree")"
                """.formatted(fullName));
        repositories.setTopics(fullName);
        return root.resolve(fullName + ".git");
    }

    public String cloneUrl(String fullName) {
        return server.url() + "/" + fullName + ".git";
    }

    public String apiUrl() {
        return server.url() + "/api/v3";
    }

    public GitHubRepositories repositories() {
        return repositories;
    }

    public GitHubPulls pulls() {
        return pulls;
    }

    public GitHubCommits commits() {
        return commits;
    }

    public GitHubIssues issues() {
        return issues;
    }

    public GitHubUploads uploads() {
        return uploads;
    }

    public GitHubFeedback feedback() {
        return feedback;
    }

    public GitHubOwners owners() {
        return owners;
    }

    public GitHubApps apps() {
        return apps;
    }

    public List<Server.Request> requests() {
        return server.requests();
    }

    public void intercept(Interceptor replacement) {
        interceptor = replacement;
    }

    private Server.Response handle(Server.Request request) throws IOException {
        String path = request.uri().getPath();
        String repo = repoOf(request);
        Optional<Server.Response> tooNew = apps.refusalIfNew(tokenOf(request));
        if (tooNew.isPresent()) {
            return tooNew.get();
        }
        if (path.equals("/api/graphql")) {
            problems.addAll(GraphQlSchema.check(request.json()));
            if (!isValid(tokenOf(request))) {
                return BAD_CREDENTIALS;
            }
            if (GitHubOwners.isBatch(request.json())) {
                return owners.handleBatch(request.json());
            }
            return request.json().path("query").asText().startsWith("mutation")
                    ? pulls.changeDraft(request.json())
                    : issues.handleGraphQl(request.json());
        }
        if (!path.startsWith("/api/v3/")) {
            Optional<Server.Response> upload = uploads.handle(request);
            return upload.isPresent() ? upload.get() : handleGit(request, repo);
        }
        if (!repositories.currentName(repo).equals(repo)) {
            return Server.Response.redirect(
                    307, request.uri().toString().replace(repo, repositories.currentName(repo)));
        }
        // A branch's name may have slashes.
        String template = OpenApi.templateOf(path.substring("/api/v3".length()).replaceFirst(BRANCH, "$1x"));
        OpenApi operation = OpenApi.operation(request.method(), template);
        if (!isEmptyPost(request)) {
            problems.addAll(operation.checkRequest(request.query(), request.json()));
        }
        if (request.header("User-Agent").isEmpty()) {
            problems.add("no User-Agent");
        }
        Server.Response response = handleApi(request, template, operation, repo);
        problems.addAll(operation.checkReply(
                response.status(), Server.JSON.readTree(response.body().getBytes(ISO_8859_1))));
        String tag = "\"" + response.body().hashCode() + "\"";
        if (!request.method().equals("GET") || response.status() != 200) {
            return response;
        }
        return request.header("If-None-Match").equals(tag)
                ? new Server.Response(304, Map.of(), "")
                : new Server.Response(200, Map.of("ETag", tag), response.body());
    }

    static String repoOf(Server.Request request) {
        Matcher named = REPO.matcher(request.uri().getPath());
        return named.find() ? named.group(1) : "";
    }

    private static String tokenOf(Server.Request request) {
        String authorization = request.header("Authorization");
        return authorization.startsWith("Basic ")
                ? new String(Base64.getDecoder().decode(authorization.substring("Basic ".length())), UTF_8)
                        .replaceFirst("^x-access-token:", "")
                : authorization.replaceFirst("^Bearer ", "");
    }

    /** This is how a client tries a permission without using it. */
    private static boolean isEmptyPost(Server.Request request) {
        return request.method().equals("POST") && request.text().equals("{}");
    }

    private Server.Response handleGit(Server.Request request, String repo) throws IOException {
        String token = tokenOf(request);
        if (!isValid(token)) {
            return new Server.Response(
                    401, Map.of("WWW-Authenticate", "Basic realm=\"GitHub\""), "Invalid username or token.");
        }
        if (!allows(token, repo, "contents", request.uri().toString().contains("receive-pack"))) {
            return FORBIDDEN;
        }
        if (request.uri().getPath().endsWith("/git-receive-pack") && !allows(token, repo, "workflows", true)) {
            Optional<Server.Response> rejection = repositories.rejectionWithoutWorkflowPermission(repo, request);
            if (rejection.isPresent()) {
                return rejection.get();
            }
        }
        return new GitHttp(root).handle(request);
    }

    private Server.Response handleApi(Server.Request request, String template, OpenApi operation, String repo) {
        String token = tokenOf(request);
        if (owners.namesUnknownOwner(template, request)) {
            return NOT_FOUND;
        }
        if (template.endsWith("/installation") || template.endsWith("/access_tokens")) {
            return !apps.isValidJwt(token)
                    ? BAD_CREDENTIALS
                    : repo.isEmpty() || template.startsWith("/app/")
                            ? apps.mint(request.json(), operation)
                            : apps.installation(operation);
        }
        if (!isValid(token)) {
            return BAD_CREDENTIALS;
        }
        if (template.equals("/installation/token")) {
            return apps.revoke(token);
        }
        if (template.equals("/user")) {
            return Server.Response.json(
                    200, OpenApi.minimalInstance("public-user").put("login", USER));
        }
        return owners.handle(template, request, operation)
                .orElseGet(() -> repositories.exists(repo)
                        ? handleRepositoryApi(request, template, operation, repo, token)
                        : NOT_FOUND);
    }

    private Server.Response handleRepositoryApi(
            Server.Request request, String template, OpenApi operation, String repo, String token) {
        if (template.equals("/repos/{owner}/{repo}")) {
            return repositories.describe(repo, operation);
        }
        if (template.matches(".*/(branches/\\{branch}|rulesets/\\{ruleset_id})")) {
            String name = request.uri().getPath().replaceFirst(".*?/(branches|rulesets)/", "");
            if (template.endsWith("{repo}/branches/{branch}") && !allows(token, repo, "contents", false)) {
                return FORBIDDEN;
            }
            return template.contains("/rulesets/")
                    ? repositories.ruleset(name, operation)
                    : template.contains("/rules/")
                            ? repositories.rules(repo, name)
                            : repositories.branch(repo, name, operation);
        }
        String route = request.method() + " "
                + template.replace("/repos/{owner}/{repo}", "").replaceAll("\\{\\w+}", "*");
        if (!mayCall(route, request, repo, token)) {
            return FORBIDDEN;
        }
        if (isEmptyPost(request)) {
            return GitHubPulls.invalid("Invalid request.");
        }
        List<String> path = List.of(request.uri()
                .getPath()
                .substring(("/api/v3/repos/" + repo + "/").length())
                .split("/"));
        if (route.matches("(GET|PATCH) /pulls/\\*(/commits)?") && pulls.has(path.get(1))) {
            return pulls.handle(route, Integer.parseInt(path.get(1)), request, operation);
        }
        if (route.matches(".*/(comments|reviews)\\b.*")) {
            return issues.comments().handle(route, path, request);
        }
        return switch (route) {
            case "GET /pulls" -> pulls.list(repo, request.query());
            case "POST /pulls" ->
                pulls.create(repo, request.json(), (source, writing) -> allows(token, source, "contents", writing));
            case "POST /pulls/*/requested_reviewers" ->
                pulls.requestReview(request.json(), allows(token, repo, "members", false), operation);
            case "POST /statuses/*" -> commits.addStatus(path.get(1), request.json(), operation);
            case "POST /git/commits" -> commits.create(repo, request.json(), !isPersonal(token), operation);
            case "POST /issues/*/labels" ->
                issues.addLabels(path.get(1), request.json(), allows(token, repo, "issues", true));
            default ->
                route.matches("GET /(pulls|commits|actions|check-runs)/.*")
                        ? feedback.handle(route, path, request, operation)
                        : issues.handle(route, path, request);
        };
    }

    private boolean mayCall(String route, Server.Request request, String repo, String token) {
        boolean writing = !request.method().equals("GET");
        if (route.contains("/check-runs")) {
            return !token.equals(FINE_GRAINED_TOKEN) && allows(token, repo, "checks", writing);
        }
        String scope = Stream.of(
                        Map.entry("/actions/", "actions"),
                        Map.entry("/status", "statuses"),
                        Map.entry("/git/", "contents"),
                        Map.entry("/pulls", "pull_requests"))
                .filter(part -> route.contains(part.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("issues");
        // A pull request is an issue too.
        return allows(token, repo, scope, writing)
                || (route.contains("/issues/") && allows(token, repo, "pull_requests", writing));
    }

    private static boolean isPersonal(String token) {
        return token.equals(TOKEN) || token.equals(FINE_GRAINED_TOKEN);
    }

    private boolean isValid(String token) {
        return isPersonal(token) || apps.activeGrant(token).isPresent();
    }

    private boolean allows(String token, String repo, String scope, boolean writing) {
        return isPersonal(token)
                || apps.activeGrant(token)
                        .filter(grant -> grant.allows(repo, scope, writing))
                        .isPresent();
    }

    @Override
    public void close() {
        server.close();
        if (!problems.isEmpty()) {
            throw new AssertionError("these requests or replies violate GitHub's OpenAPI description: " + problems);
        }
    }
}
