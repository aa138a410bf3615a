package dev.postern.kit.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.kit.Command;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A GitHub Enterprise with private repositories: real git, and the part of the API that Postern calls. Each API
 * request and reply is checked against GitHub's OpenAPI description, and {@link #close} fails if any was wrong.
 */
public final class GitHubStandIn implements AutoCloseable {
    /** A personal token, which may do anything. */
    public static final String TOKEN = "stand-in-token-0123456789";

    private static final Pattern REPO = Pattern.compile("^(?:/api/v3/repos)?/([^/]+/[^/]+?)(?:\\.git)?(?:/|$)");
    private static final String BRANCH = "(/repos/[^/]+/[^/]+(?:/rules)?/branches/)(.+)";
    private static final Server.Answer BAD_CREDENTIALS = Server.Answer.json(401, Map.of("message", "Bad credentials"));
    private static final Server.Answer FORBIDDEN =
            Server.Answer.json(403, Map.of("message", "Resource not accessible by integration"));

    private final Path root;
    private final Server server;
    private final GitHubRepositories repositories;
    private final GitHubPulls pulls;
    private final GitHubIssues issues = new GitHubIssues();
    private final GitHubFeedback feedback = new GitHubFeedback();
    private final GitHubApps apps = new GitHubApps();
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private volatile Interceptor interceptor = (call, next) -> next.answer(call);

    /** Sits between the client and the stand-in, to inject faults. An exception drops the connection. */
    public interface Interceptor {
        Server.Answer answer(Server.Call call, Server.Handler next) throws IOException;
    }

    public GitHubStandIn(Path root, String address) {
        this(root, address, null);
    }

    public GitHubStandIn(Path root, String address, @Nullable SSLContext tls) {
        this.root = root;
        this.server = new Server(address, 0, tls, call -> interceptor.answer(call, this::answer));
        this.repositories = new GitHubRepositories(root);
        this.pulls = new GitHubPulls(server.url(), repositories);
    }

    /** Makes a repository whose main branch has one commit, and returns its folder. */
    public Path create(String fullName) {
        Command.sh(root, """
                git init -q --bare -b main %1$s.git && cd %1$s.git
                git config uploadpack.allowReachableSHA1InWant true
                tree=$(printf '100644 blob %%s\\tREADME.md\\n' "$(echo '# App' | git hash-object -w --stdin)" | git mktree)
                git update-ref refs/heads/main "$(git commit-tree -m Start "$tree")"
                """.formatted(fullName));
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

    public GitHubIssues issues() {
        return issues;
    }

    public GitHubFeedback feedback() {
        return feedback;
    }

    public GitHubApps apps() {
        return apps;
    }

    public List<Server.Call> calls() {
        return server.calls();
    }

    public void intercept(Interceptor replacement) {
        interceptor = replacement;
    }

    private Server.Answer answer(Server.Call call) throws IOException {
        String path = call.uri().getPath();
        Matcher named = REPO.matcher(path);
        String repo = named.find() ? named.group(1) : "";
        if (path.equals("/api/graphql")) {
            return isValid(call.header("Authorization").replaceFirst("^Bearer ", ""))
                    ? issues.query(call.json())
                    : BAD_CREDENTIALS;
        }
        if (!path.startsWith("/api/v3/")) {
            return git(call, repo);
        }
        // A branch's name may have slashes.
        String template = OpenApi.templateOf(path.substring("/api/v3".length()).replaceFirst(BRANCH, "$1x"));
        OpenApi operation = OpenApi.operation(call.method(), template);
        problems.addAll(operation.checkRequest(call.query(), call.json()));
        if (call.header("User-Agent").isEmpty()) {
            problems.add("no User-Agent");
        }
        Server.Answer answer = api(call, template, operation, repo);
        problems.addAll(operation.checkReply(
                answer.status(), Server.JSON.readTree(answer.body().getBytes(ISO_8859_1))));
        String tag = "\"" + answer.body().hashCode() + "\"";
        if (!call.method().equals("GET") || answer.status() != 200) {
            return answer;
        }
        return call.header("If-None-Match").equals(tag)
                ? new Server.Answer(304, Map.of(), "")
                : new Server.Answer(200, Map.of("ETag", tag), answer.body());
    }

    private Server.Answer git(Server.Call call, String repo) throws IOException {
        String basic = new String(
                Base64.getDecoder().decode(call.header("Authorization").replaceFirst("^Basic ", "")), UTF_8);
        String token = basic.replaceFirst("^x-access-token:", "");
        if (!isValid(token)) {
            return new Server.Answer(
                    401, Map.of("WWW-Authenticate", "Basic realm=\"GitHub\""), "Invalid username or token.");
        }
        return allows(token, repo, "contents", call.uri().toString().contains("receive-pack"))
                ? new GitHttp(root).answer(call)
                : FORBIDDEN;
    }

    private Server.Answer api(Server.Call call, String template, OpenApi operation, String repo) {
        String token = call.header("Authorization").replaceFirst("^Bearer ", "");
        if (template.endsWith("/installation") || template.endsWith("/access_tokens")) {
            return !apps.isJwt(token)
                    ? BAD_CREDENTIALS
                    : repo.isEmpty() || template.startsWith("/app/")
                            ? apps.mint(call.json(), operation)
                            : apps.installation(operation);
        }
        if (!isValid(token)) {
            return BAD_CREDENTIALS;
        }
        if (template.equals("/installation/token")) {
            return apps.revoke(token);
        }
        if (!Files.isDirectory(root.resolve(repo + ".git"))) {
            return Server.Answer.json(404, Map.of("message", "Not Found"));
        }
        return repositoryApi(call, template, operation, repo, token);
    }

    private Server.Answer repositoryApi(
            Server.Call call, String template, OpenApi operation, String repo, String token) {
        if (template.equals("/repos/{owner}/{repo}")) {
            return repositories.describe(repo, operation);
        }
        if (template.matches(".*/(branches/\\{branch}|rulesets/\\{ruleset_id})")) {
            String name = call.uri().getPath().replaceFirst(".*?/(branches|rulesets)/", "");
            return template.contains("/rulesets/")
                    ? repositories.ruleset(name, operation)
                    : template.contains("/rules/")
                            ? repositories.rules(repo, name)
                            : repositories.branch(repo, name, operation);
        }
        String route = call.method() + " "
                + template.replace("/repos/{owner}/{repo}", "").replaceAll("\\{\\w+}", "*");
        boolean writing = !call.method().equals("GET");
        if (!allows(token, repo, "pull_requests", writing)
                && (route.contains("/pulls") || !allows(token, repo, "issues", writing))) {
            return FORBIDDEN;
        }
        List<String> path = List.of(call.uri()
                .getPath()
                .substring(("/api/v3/repos/" + repo + "/").length())
                .split("/"));
        if (route.matches("(GET|PATCH) /pulls/\\*(/commits)?") && pulls.has(path.get(1))) {
            return pulls.answer(route, Integer.parseInt(path.get(1)), call, operation);
        }
        return switch (route) {
            case "GET /pulls" -> pulls.list(repo, call.query());
            case "POST /pulls" -> pulls.create(repo, call.json());
            case "POST /pulls/*/requested_reviewers" -> Server.Answer.json(201, operation.blankReply(201));
            default ->
                route.matches("GET /(pulls|commits|actions)/.*")
                        ? feedback.answer(route, path, operation)
                        : issues.answer(route, path, call);
        };
    }

    private boolean isValid(String token) {
        return token.equals(TOKEN) || apps.live(token).isPresent();
    }

    private boolean allows(String token, String repo, String scope, boolean writing) {
        return token.equals(TOKEN)
                || apps.live(token)
                        .filter(grant -> grant.allows(repo, scope, writing))
                        .isPresent();
    }

    @Override
    public void close() {
        server.close();
        if (!problems.isEmpty()) {
            throw new AssertionError("against GitHub's OpenAPI description: " + problems);
        }
    }
}
