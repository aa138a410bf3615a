package dev.postern.forge.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.gitea.GiteaForge;
import dev.postern.forge.github.GitHubForge;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One repository's API, for a client that keeps asking: a GET whose answer has not changed costs no quota. */
public final class RestApi {
    private static final int MAX_PAGES = 500;
    private static final int GITHUB_PAGE = 100;

    private final ForgeHttpClient http;
    private final URI apiUrl;
    private final RepoName repo;
    private final CredentialSession session;
    private final Map<URI, ForgeResponse> answers = new HashMap<>();
    private final Set<URI> asked = new HashSet<>();

    public RestApi(ForgeHttpClient http, URI apiUrl, RepoName repo, CredentialSession session) {
        this.http = http;
        this.apiUrl = apiUrl;
        this.repo = repo;
        this.session = session;
    }

    public RepoName repo() {
        return repo;
    }

    public URI root() {
        return apiUrl;
    }

    public URI at(String path) {
        return URI.create(apiUrl + "/repos/" + repo + path);
    }

    public static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Forgets the answers that were not asked for since the last call. */
    public void sweep() {
        answers.keySet().retainAll(asked);
        asked.clear();
    }

    /** A repository that the credential can no longer see answers 404 too, and that must not pass for a deletion. */
    private boolean isGone(ForgeResponse response) throws RunFailure {
        boolean gone = response.status() == 404 || response.status() == 410;
        if (gone) {
            get(at("")).expect(repo + " was not found, or the credential has no access to it");
        }
        return gone;
    }

    /** Empty for what is gone or was never there. */
    public Optional<JsonNode> find(String path) throws RunFailure {
        return find(path, "could not read " + repo + path);
    }

    public Optional<JsonNode> find(String path, String failure) throws RunFailure {
        ForgeResponse response = get(at(path));
        return isGone(response) ? Optional.empty() : Optional.of(response.expect(failure));
    }

    /** The very same object as last time, if nothing has changed. */
    public ForgeResponse get(URI url) throws RunFailure {
        ForgeResponse known = answers.get(url);
        ForgeRequest request = ForgeRequest.get(url);
        ForgeResponse response = send(
                known == null
                        ? request
                        : request.with(
                                "If-None-Match",
                                known.headers().firstValue("ETag").orElseThrow()));
        ForgeResponse current = known != null && response.status() == 304 ? known : response;
        asked.add(url);
        answers.compute(
                url,
                (_, _) -> current.ok() && current.headers().firstValue("ETag").isPresent() ? current : null);
        return current;
    }

    public URI page(String path, int number) {
        return at(path + (path.contains("?") ? "&" : "?")
                + (Forge.isGitea(apiUrl) ? "limit=50" : "per_page=" + GITHUB_PAGE) + "&page=" + number);
    }

    public List<JsonNode> all(String path) throws RunFailure {
        return all(path, "");
    }

    /** @param field the JSON pointer of the list in each page */
    public List<JsonNode> all(String path, String field) throws RunFailure {
        List<JsonNode> items = new ArrayList<>();
        JsonNode previous = MissingNode.getInstance();
        for (int number = 1; number <= MAX_PAGES; number++) {
            ForgeResponse response = get(page(path, number));
            JsonNode page = isGone(response)
                    ? MissingNode.getInstance()
                    : response.expect("could not read " + repo + path).at(field);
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
    public void write(ForgeRequest request) throws RunFailure {
        ForgeResponse response = send(request);
        if (!isGone(response)) {
            response.expect(request + " failed");
        }
    }

    public ForgeResponse send(ForgeRequest request) throws RunFailure {
        return session.use(
                credential -> http.send(authorized(request, credential)).unlessUnauthorized(request + " failed"));
    }

    /** The end of a download to which the API redirects. */
    public Optional<String> tail(String path, int bytes) throws RunFailure {
        return session.use(
                credential -> http.tailBehindRedirect(authorized(ForgeRequest.get(at(path)), credential), bytes));
    }

    void label(long issue, String label) throws RunFailure {
        session.run(credential -> Forge.of(http, apiUrl, repo, credential).label(issue, List.of(label)));
    }

    private ForgeRequest authorized(ForgeRequest request, Credential credential) {
        return Forge.isGitea(apiUrl)
                ? GiteaForge.authorized(request, credential)
                : GitHubForge.authorized(request, credential);
    }
}
