package dev.postern.forge.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.TransientFailure;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What GitHub's and Gitea's APIs have in common. */
public abstract class RestForge implements Forge {
    private static final int MAX_PAGES = 200;

    private final ForgeHttpClient http;
    private final String repoUrl;

    public RestForge(ForgeHttpClient http, String repoUrl) {
        this.http = http;
        this.repoUrl = repoUrl;
    }

    protected abstract ForgeRequest prepare(ForgeRequest request);

    protected abstract Map<String, Object> creation(HeadAndBase headAndBase, PullRequestContent content);

    protected abstract boolean saysAlreadyOpen(ForgeResponse response);

    /** The query for the pull requests into the base, the latest change first. */
    protected abstract String byLatestChange(HeadAndBase headAndBase);

    protected abstract String pageSize();

    /** Holds at least the one from the head. */
    protected abstract List<JsonNode> listOpen(HeadAndBase headAndBase) throws RunFailure;

    /** Holds at least those from the head that have changed since then. */
    protected abstract List<JsonNode> listClosed(HeadAndBase headAndBase, Instant since) throws RunFailure;

    protected abstract RepoState repository(JsonNode described);

    @Override
    public final Optional<PullRequest> findOpen(HeadAndBase headAndBase) throws RunFailure {
        Optional<JsonNode> ours =
                listOpen(headAndBase).stream().filter(headAndBase::matches).findFirst();
        return ours.isPresent() ? Optional.of(pullRequest(ours.get())) : Optional.empty();
    }

    @Override
    public final List<String> mergeCommits(HeadAndBase headAndBase, Instant since) throws RunFailure {
        return listClosed(headAndBase, since).stream()
                .filter(pull -> headAndBase.matches(pull) && pull.hasNonNull("merged_at"))
                .map(pull -> pull.path("merge_commit_sha").asText(""))
                .toList();
    }

    @Override
    public final Optional<Trace> findTrace(HeadAndBase headAndBase, String run, String uid, Instant since)
            throws RunFailure {
        for (JsonNode pull : changedSince(headAndBase, "all", since)) {
            // Gitea forgets the name of a head branch that was deleted after its merge, so the body must do.
            boolean nameless = pull.path("merged").asBoolean()
                    && pull.at("/head/ref").asText().startsWith("refs/pull/");
            if (!headAndBase.matchesVariant(pull) && !nameless) {
                continue;
            }
            PullRequest found = pullRequest(pull);
            if (!isBefore(pull.path("created_at"), since) && found.isSignedBy(run)) {
                return Optional.of(new Trace(found.url(), true));
            }
            List<String> announced = new PullRequestNotes(this, found.number()).announcedCommits(pull, uid);
            if (!announced.isEmpty()) {
                return Optional.of(new Trace(found.url(), holdsAny(pull, announced)));
            }
        }
        return Optional.empty();
    }

    private boolean holdsAny(JsonNode pull, List<String> commits) throws RunFailure {
        return commits.contains(pull.at("/head/sha").asText())
                || pages(
                                "/pulls/" + pull.path("number").asLong() + "/commits?",
                                "could not list a pull request's commits",
                                _ -> false)
                        .stream()
                        .anyMatch(commit -> commits.contains(commit.path("sha").asText()));
    }

    public final List<JsonNode> changedSince(HeadAndBase headAndBase, String state, Instant since) throws RunFailure {
        Predicate<JsonNode> isOlder = pull -> isBefore(pull.path("updated_at"), since);
        return pulls(headAndBase, state, byLatestChange(headAndBase), isOlder).stream()
                .filter(isOlder.negate())
                .toList();
    }

    private static boolean isBefore(JsonNode time, Instant since) {
        return OffsetDateTime.parse(time.asText()).toInstant().isBefore(since);
    }

    @Override
    public final Optional<RepoState> describe() throws RunFailure {
        return visible("").filter(found -> found.has("full_name")).map(this::repository);
    }

    @Override
    public final boolean lacksBranch(String branch) throws RunFailure {
        return get("/branches/" + branchPath(branch)).status() == 404;
    }

    @Override
    public final void announcePush(long number, String uid, String commit) throws RunFailure {
        new PullRequestNotes(this, number).announcePush(uid, commit);
    }

    @Override
    public final void addNote(long number, String uid, String text) throws RunFailure {
        new PullRequestNotes(this, number).add(uid, text);
    }

    @Override
    public final PullRequest open(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure {
        ForgeResponse response = post("/pulls", creation(headAndBase, content));
        String failure = "could not open a pull request on " + headAndBase.target();
        if (saysAlreadyOpen(response)) {
            // The list may lag behind.
            return findOpen(headAndBase)
                    .orElseThrow(
                            () -> new TransientFailure(response.failure(failure).explanation(), Duration.ZERO));
        }
        return pullRequest(response.expect(failure));
    }

    @Override
    public final void requestReview(long number, List<String> reviewers) throws RunFailure {
        List<String> users =
                reviewers.stream().filter(name -> !name.contains("/")).toList();
        List<String> teams = reviewers.stream()
                .filter(name -> name.contains("/"))
                .map(name -> name.substring(name.indexOf('/') + 1))
                .toList();
        post("/pulls/" + number + "/requested_reviewers", Map.of("reviewers", users, "team_reviewers", teams))
                .expect("could not request reviews");
    }

    /** Returns the labels that it then has. */
    public final JsonNode addLabels(long number, List<?> labels) throws RunFailure {
        return post("/issues/" + number + "/labels", Map.of("labels", labels)).expect("could not add the labels");
    }

    public final ForgeResponse get(String path) throws RunFailure {
        return http.send(prepare(ForgeRequest.get(URI.create(repoUrl + path))));
    }

    public final ForgeResponse post(String path, Object body) throws RunFailure {
        return http.send(prepare(ForgeRequest.post(URI.create(repoUrl + path), body)));
    }

    final ForgeResponse patch(String path, Object body) throws RunFailure {
        return http.send(prepare(ForgeRequest.patch(URI.create(repoUrl + path), body)));
    }

    /** For what a credential that can deliver may still not be allowed to read. */
    public final Optional<JsonNode> visible(String path) throws RunFailure {
        ForgeResponse response = get(path).unlessTransient("could not read " + repoUrl + path);
        return response.ok() ? Optional.of(response.json()) : Optional.empty();
    }

    public final List<JsonNode> pulls(HeadAndBase headAndBase, String state, String query, Predicate<JsonNode> isLast)
            throws RunFailure {
        return pages(
                "/pulls?state=" + state + "&" + query + "&",
                "could not list the pull requests of " + headAndBase.target(),
                isLast);
    }

    /**
     * @param path ready for one more parameter
     * @param isLast ends the list with the page that has such an item
     */
    final List<JsonNode> pages(String path, String failure, Predicate<JsonNode> isLast) throws RunFailure {
        List<JsonNode> items = new ArrayList<>();
        JsonNode previous = MissingNode.getInstance();
        for (int number = 1; number <= MAX_PAGES; number++) {
            JsonNode page = get(path + pageSize() + "&page=" + number).expect(failure);
            if (!page.isArray()) {
                throw new RunFailure(repoUrl + " did not answer as a forge's API: check delivery.pullRequest.apiUrl");
            }
            // Gitea gives some lists whole on every page.
            if (page.isEmpty() || page.equals(previous)) {
                return items;
            }
            page.forEach(items::add);
            if (page.valueStream().anyMatch(isLast)) {
                return items;
            }
            previous = page;
        }
        throw new RunFailure(failure + ": there are more than " + MAX_PAGES + " pages");
    }

    /** Slashes stay, since a proxy may refuse them encoded. */
    public static String branchPath(String branch) {
        return RestApi.segment(branch).replace("%2F", "/");
    }

    static PullRequest pullRequest(JsonNode described) throws RunFailure {
        String url = described.path("html_url").asText();
        if (!url.matches("https?://[!-~]{1,500}")) {
            throw new RunFailure("the forge's answer has no pull request URL");
        }
        return new PullRequest(
                described.path("number").asLong(), url, described.path("body").asText(""));
    }

    public static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
