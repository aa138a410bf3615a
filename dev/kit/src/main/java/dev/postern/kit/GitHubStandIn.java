package dev.postern.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A GitHub Enterprise with private repositories: real git, and the part of the API that Postern calls. Each API
 * request and reply is checked against GitHub's OpenAPI description, and {@link #close} fails if any was wrong.
 */
public final class GitHubStandIn implements AutoCloseable {
    public static final String TOKEN = "stand-in-token-0123456789";

    private static final Pattern API_PATH = Pattern.compile("/api/v3/repos/([^/]+/[^/]+)(/.*)");

    private final Path root;
    private final Server server;
    private final GitHubPulls pulls;
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private volatile Interceptor interceptor = (call, next) -> next.answer(call);

    /** Stands between the client and the stand-in, to break things. */
    public interface Interceptor {
        Server.Answer answer(Server.Call call, Server.Handler next) throws IOException;
    }

    public GitHubStandIn(Path root, String address) {
        this.root = root;
        this.server = new Server(address, 0, call -> interceptor.answer(call, this::answer));
        this.pulls = new GitHubPulls(server.url());
    }

    /** Makes a repository whose main branch has one commit, and returns its folder. */
    public Path create(String fullName) {
        Command.sh(root, """
                git init -q --bare -b main %1$s.git && cd %1$s.git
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

    public GitHubPulls pulls() {
        return pulls;
    }

    public List<Server.Call> calls() {
        return server.calls();
    }

    public void intercept(Interceptor replacement) {
        interceptor = replacement;
    }

    private Server.Answer answer(Server.Call call) throws IOException {
        Matcher api = API_PATH.matcher(call.uri().getPath());
        if (!api.matches()) {
            String basic = "Basic " + Base64.getEncoder().encodeToString(("x-access-token:" + TOKEN).getBytes(UTF_8));
            return call.header("Authorization").equals(basic)
                    ? new GitHttp(root).answer(call)
                    : new Server.Answer(
                            401, Map.of("WWW-Authenticate", "Basic realm=\"GitHub\""), "Invalid username or token.");
        }
        OpenApi operation = OpenApi.operation(call.method(), "/repos/{owner}/{repo}" + api.group(2));
        problems.addAll(operation.checkRequest(call.query(), call.json()));
        if (call.header("User-Agent").isEmpty()) {
            problems.add("no User-Agent");
        }
        Server.Answer answer = route(call, api.group(1));
        problems.addAll(operation.checkReply(
                answer.status(), Server.JSON.readTree(answer.body().getBytes(ISO_8859_1))));
        return answer;
    }

    private Server.Answer route(Server.Call call, String repo) {
        if (!call.header("Authorization").equals("Bearer " + TOKEN)) {
            return Server.Answer.json(401, Map.of("message", "Bad credentials"));
        }
        if (!Files.isDirectory(root.resolve(repo + ".git"))) {
            return Server.Answer.json(404, Map.of("message", "Not Found"));
        }
        return call.method().equals("GET") ? pulls.list(repo, call.query()) : pulls.create(repo, call.json());
    }

    @Override
    public void close() {
        server.close();
        if (!problems.isEmpty()) {
            throw new AssertionError("against GitHub's OpenAPI description: " + problems);
        }
    }
}
