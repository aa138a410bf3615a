package dev.postern.forge.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.RepositoryNotFound;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The REST API of one repository: authentication, conditional requests and paging. Paths are relative to the
 * repository. An instance is for one thread at a time.
 */
public final class RestApi {
    private static final int MAX_PAGES = 500;

    /** Anyone can make a list of comments longer, and the whole list is held in memory. */
    private static final int MAX_LIST_CHARS = 50_000_000;

    private interface Authenticator {
        <T> T use(CredentialSession.Step<T> step) throws RunFailure;

        /** Turns a rejected credential into a failure, if another credential can be had. */
        ForgeResponse check(ForgeRequest request, ForgeResponse response) throws RunFailure;
    }

    private record Fixed(Credential credential) implements Authenticator {
        @Override
        public <T> T use(CredentialSession.Step<T> step) throws RunFailure {
            return step.run(credential);
        }

        @Override
        public ForgeResponse check(ForgeRequest request, ForgeResponse response) {
            return response;
        }
    }

    private record Renewing(CredentialSession session) implements Authenticator {
        @Override
        public <T> T use(CredentialSession.Step<T> step) throws RunFailure {
            return session.use(step);
        }

        @Override
        public ForgeResponse check(ForgeRequest request, ForgeResponse response) throws RunFailure {
            return response.unlessUnauthorized(request + " failed");
        }
    }

    private interface PageParser {
        JsonNode items(ForgeResponse page) throws RunFailure;
    }

    private final ForgeHttpClient http;
    private final RestDialect dialect;
    private final ForgeRef ref;
    private final Authenticator authenticator;
    private final ResponseCache cache = new ResponseCache();

    private RestApi(ForgeHttpClient http, RestDialect dialect, ForgeRef ref, Authenticator authenticator) {
        this.http = http;
        this.dialect = dialect;
        this.ref = ref;
        this.authenticator = authenticator;
    }

    /** For one step of a caller that handles retries and a rejected credential itself. */
    public static RestApi using(ForgeHttpClient http, RestDialect dialect, ForgeRef ref, Credential credential) {
        return new RestApi(http, dialect, ref, new Fixed(credential));
    }

    /** For a long-lived caller. A request whose credential is rejected is repeated with a new one. */
    public static RestApi polling(ForgeHttpClient http, RestDialect dialect, ForgeRef ref, CredentialSession session) {
        return new RestApi(http, dialect, ref, new Renewing(session));
    }

    /** Encodes a value for a path segment or a query. */
    public static String encode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    /** Leaves the slashes as they are, since a proxy may refuse encoded ones. */
    public static String encodeBranch(String branch) {
        return encode(branch).replace("%2F", "/");
    }

    public RepoName repo() {
        return ref.repo();
    }

    public URI apiUrl() {
        return ref.apiUrl();
    }

    public URI url(String path) {
        return URI.create(dialect.repoUrl(ref) + path);
    }

    /** Adds the parameters that ask for a page. */
    public String page(String path, int number) {
        return path + (path.contains("?") ? "&" : "?") + dialect.pageQuery(number);
    }

    public ForgeResponse send(ForgeRequest request) throws RunFailure {
        return authenticator.use(
                credential -> authenticator.check(request, http.send(dialect.authorize(request, credential))));
    }

    /** Returns the previous response if nothing has changed, which costs no quota. */
    public ForgeResponse get(URI url) throws RunFailure {
        return cache.get(url, this::send);
    }

    public ForgeResponse get(String path) throws RunFailure {
        return get(url(path));
    }

    public ForgeResponse post(String path, Object body) throws RunFailure {
        return send(ForgeRequest.post(url(path), body));
    }

    /** Returns empty for a resource that was deleted or never existed. */
    public Optional<JsonNode> getIfExists(String path) throws RunFailure {
        return getIfExists(path, cannotRead(path));
    }

    public Optional<JsonNode> getIfExists(String path, String failure) throws RunFailure {
        ForgeResponse response = get(path);
        return isMissing(response) ? Optional.empty() : Optional.of(response.expect(failure));
    }

    /** Returns empty on any permanent failure. It is for what a credential that can deliver may not be allowed to read. */
    public Optional<JsonNode> getIfVisible(String path) throws RunFailure {
        ForgeResponse response = get(path).unlessTransient("could not read " + url(path));
        return response.ok() ? Optional.of(response.json()) : Optional.empty();
    }

    /** Sends a change that is not needed if its target, such as an issue, was deleted. */
    public void writeIfExists(ForgeRequest request) throws RunFailure {
        ForgeResponse response = send(request);
        if (!isMissing(response)) {
            response.expect(request + " failed");
        }
    }

    /** Reads a download to which the API redirects. */
    public Optional<String> download(String path, ForgeHttpClient.BodyReader reader) throws RunFailure {
        return authenticator.use(credential ->
                http.downloadAfterRedirect(dialect.authorize(ForgeRequest.get(url(path)), credential), reader));
    }

    /** Saves a file from the forge's own server, and returns its media type. */
    public String save(URI url, Path file, long maxBytes) throws RunFailure {
        return authenticator.use(
                credential -> http.save(dialect.authorize(ForgeRequest.get(url), credential), file, maxBytes));
    }

    public String saveWithoutCredential(URI url, Path file, long maxBytes) throws RunFailure {
        return http.save(ForgeRequest.get(url), file, maxBytes);
    }

    public List<JsonNode> list(String path, String failure) throws RunFailure {
        return listUntil(path, failure, _ -> false);
    }

    /** Reads no further than the first page that has an item which matches {@code stop}. */
    public List<JsonNode> listUntil(String path, String failure, Predicate<JsonNode> stop) throws RunFailure {
        PageParser parser = page -> {
            if (page.status() == 404) {
                expectFromRepository(get(""), failure);
            }
            return arrayIn(page.expect(failure));
        };
        return readPages(url(path), parser, stop);
    }

    /** Returns an empty list on any permanent failure, as {@link #getIfVisible} does. */
    public List<JsonNode> listIfVisible(URI list) throws RunFailure {
        PageParser parser =
                page -> page.unlessTransient("could not read " + list).ok() ? page.json() : MissingNode.getInstance();
        return readPages(list, parser, _ -> false);
    }

    /** Returns an empty list if what the list belongs to, such as an issue, was deleted. */
    public List<JsonNode> listIfExists(String path) throws RunFailure {
        return listIfExists(path, "");
    }

    /** @param pointer the JSON pointer of the items in each page */
    public List<JsonNode> listIfExists(String path, String pointer) throws RunFailure {
        PageParser parser = page -> isMissing(page)
                ? MissingNode.getInstance()
                : page.expect(cannotRead(path)).at(pointer);
        return readPages(url(path), parser, _ -> false);
    }

    /**
     * Returns empty if there is no such list. It keeps only these fields of each item, since thousands of whole ones would fill the heap.
     *
     * @param pointer the JSON pointer of the items in each page
     */
    public Optional<List<JsonNode>> listFields(String path, String pointer, Set<String> fields, String failure)
            throws RunFailure {
        PageParser parser = page -> {
            if (page.status() == 404) {
                throw new RepositoryNotFound(failure);
            }
            JsonNode items = arrayIn(page.expect(failure).at(pointer));
            items.valueStream().filter(JsonNode::isObject).forEach(item -> ((ObjectNode) item).retain(fields));
            return items;
        };
        try {
            return Optional.of(readPages(url(path), parser, _ -> false));
        } catch (RepositoryNotFound _) {
            return Optional.empty();
        }
    }

    private JsonNode arrayIn(JsonNode items) throws RunFailure {
        if (!items.isArray()) {
            throw new RunFailure(url("") + " did not answer as a forge's API: check delivery.pullRequest.apiUrl");
        }
        return items;
    }

    private List<JsonNode> readPages(URI list, PageParser parser, Predicate<JsonNode> stop) throws RunFailure {
        List<JsonNode> all = new ArrayList<>();
        JsonNode previous = MissingNode.getInstance();
        long chars = 0;
        for (int number = 1; number <= MAX_PAGES; number++) {
            JsonNode items = parser.items(get(URI.create(page(list.toString(), number))));
            // Some endpoints ignore paging, and answer every request with the whole list.
            if (items.isEmpty() || items.equals(previous)) {
                return all;
            }
            chars += items.toString().length();
            if (chars > MAX_LIST_CHARS) {
                throw new RunFailure(
                        "could not read " + list + ": the list is " + Text.pastLimit(MAX_LIST_CHARS, "characters"));
            }
            items.forEach(all::add);
            if (dialect.isLastPage(items) || items.valueStream().anyMatch(stop)) {
                return all;
            }
            previous = items;
        }
        throw new RunFailure("could not read " + list + ": the list has more than " + MAX_PAGES + " pages");
    }

    /** A repository that the credential can no longer see also answers 404, which must not be taken for a deletion. */
    boolean isMissing(ForgeResponse response) throws RunFailure {
        boolean missing = response.status() == 404 || response.status() == 410;
        if (missing) {
            expectFromRepository(get(""), repo() + " was not found");
        }
        return missing;
    }

    JsonNode repository() throws RunFailure {
        return expectFromRepository(get(""), "could not read " + repo());
    }

    /** A forge answers 404 alike for a wrong name, a private repository and a wrong API address, so all three are named. */
    private JsonNode expectFromRepository(ForgeResponse response, String failure) throws RunFailure {
        if (response.status() == 404) {
            throw new RepositoryNotFound(response.failure(failure).explanation()
                    + "; check the repository's name in url or targetRepo, that the credential has access to it, and the recipe's apiUrl ("
                    + dialect.describeApi(apiUrl()) + ")");
        }
        return response.expect(failure);
    }

    private String cannotRead(String path) {
        return "could not read " + repo() + path;
    }
}
