package dev.postern.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** One repository's API, for a client that keeps asking: a GET whose answer has not changed costs no quota. */
final class RestApi {
    private static final int REMEMBERED = 200;
    private static final int MAX_PAGES = 500;
    private static final int GITHUB_PAGE = 100;

    private final Http http;
    private final URI apiUrl;
    private final RepoName repo;
    private final Lease lease;
    private final LinkedHashMap<URI, Reply> answers = new LinkedHashMap<>();

    RestApi(Http http, URI apiUrl, RepoName repo, Lease lease) {
        this.http = http;
        this.apiUrl = apiUrl;
        this.repo = repo;
        this.lease = lease;
    }

    RepoName repo() {
        return repo;
    }

    URI root() {
        return apiUrl;
    }

    URI at(String path) {
        return URI.create(apiUrl + "/repos/" + repo + path);
    }

    static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    JsonNode get(String path) throws RunFailure {
        return get(at(path)).expect("could not read " + repo + path);
    }

    /** Empty for what is gone or was never there. */
    Optional<JsonNode> find(String path) throws RunFailure {
        Reply reply = get(at(path));
        return reply.isGone() ? Optional.empty() : Optional.of(reply.expect("could not read " + repo + path));
    }

    /** The very same object as last time, if nothing has changed. */
    Reply get(URI url) throws RunFailure {
        Reply known = answers.get(url);
        Request request = Request.get(url);
        Reply reply = send(
                known == null
                        ? request
                        : request.with(
                                "If-None-Match",
                                known.headers().firstValue("ETag").orElseThrow()));
        Reply current = known != null && reply.status() == 304 ? known : reply;
        answers.remove(url);
        if (current.ok() && current.headers().firstValue("ETag").isPresent()) {
            answers.putLast(url, current);
            if (answers.size() > REMEMBERED) {
                answers.pollFirstEntry();
            }
        }
        return current;
    }

    URI page(String path, int number) {
        return at(path + (path.contains("?") ? "&" : "?")
                + (Forge.isGitea(apiUrl) ? "limit=50" : "per_page=" + GITHUB_PAGE) + "&page=" + number);
    }

    List<JsonNode> all(String path) throws RunFailure {
        return all(path, "");
    }

    /** @param field the JSON pointer of the list in each page */
    List<JsonNode> all(String path, String field) throws RunFailure {
        List<JsonNode> items = new ArrayList<>();
        JsonNode previous = MissingNode.getInstance();
        for (int number = 1; number <= MAX_PAGES; number++) {
            Reply reply = get(page(path, number));
            JsonNode page = reply.isGone()
                    ? MissingNode.getInstance()
                    : reply.expect("could not read " + repo + path).at(field);
            // Gitea chooses its own page size, and gives some lists whole on every page.
            if (page.isEmpty() || page.equals(previous)) {
                return items;
            }
            page.forEach(items::add);
            if (!Forge.isGitea(apiUrl) && page.size() < GITHUB_PAGE) {
                return items;
            }
            previous = page;
        }
        throw new RunFailure(repo + path + " has more than " + MAX_PAGES + " pages");
    }

    /** An issue that was deleted needs nothing more. */
    void write(Request request) throws RunFailure {
        Reply reply = send(request);
        if (!reply.isGone()) {
            reply.expect(request + " failed");
        }
    }

    Reply send(Request request) throws RunFailure {
        return lease.use(
                credential -> http.send(authorized(request, credential)).unlessUnauthorized(request + " failed"));
    }

    /** The end of a download to which the API redirects. */
    Optional<String> tail(String path, int bytes) throws RunFailure {
        return lease.use(credential -> http.tailBehindRedirect(authorized(Request.get(at(path)), credential), bytes));
    }

    void label(long issue, String label) throws RunFailure {
        lease.run(credential -> Forge.of(http, apiUrl, repo, credential).label(issue, List.of(label)));
    }

    private Request authorized(Request request, Credential credential) {
        return Forge.isGitea(apiUrl)
                ? request.authorized(credential.basic())
                : GitHub.versioned(request).authorized(credential.bearer());
    }
}
