package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.Denied;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.plan.Branches;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Pull requests, for forges whose API is modelled on GitHub's. */
public abstract class RestForge implements Forge {
    /** GitHub's limit. */
    private static final int MAX_STATUS_CHARS = 140;

    protected final RestApi api;
    private final RestLabels labels;

    protected RestForge(RestApi api, RestLabels labels) {
        this.api = api;
        this.labels = labels;
    }

    /** Sends the request that opens a pull request. */
    protected abstract ForgeResponse requestOpen(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure;

    protected abstract boolean isAlreadyOpenError(ForgeResponse response);

    /** Returns the query for the pull requests into a base, with the most recently updated first. */
    protected abstract String recentlyUpdatedQuery(String base);

    /** The result must include the open pull request from the head, if there is one. It may include others. */
    protected abstract List<JsonNode> listOpen(HeadAndBase headAndBase) throws RunFailure;

    /** The result must include the closed pull requests from the head that were updated since then. It may include others. */
    protected abstract List<JsonNode> listClosed(HeadAndBase headAndBase, Instant since) throws RunFailure;

    protected abstract RepoState repoState(JsonNode repository);

    /** Whether the forge no longer says which branch a pull request came from. */
    protected boolean hasLostHeadName(JsonNode pull) {
        return false;
    }

    @Override
    public final Optional<PullRequest> findOpen(HeadAndBase headAndBase) throws RunFailure {
        Optional<JsonNode> found = listOpen(headAndBase).stream()
                .filter(pull -> matches(pull, headAndBase))
                .findFirst();
        return found.isPresent() ? Optional.of(pullRequest(found.get())) : Optional.empty();
    }

    @Override
    public final List<String> mergeCommits(HeadAndBase headAndBase, Instant since) throws RunFailure {
        return listClosed(headAndBase, since).stream()
                .filter(pull -> matches(pull, headAndBase) && pull.hasNonNull("merged_at"))
                .map(pull -> pull.path("merge_commit_sha").asText(""))
                .toList();
    }

    @Override
    public final Optional<RunPullRequest> findPullRequestOfRun(
            HeadAndBase headAndBase, String run, String uid, Instant since) throws RunFailure {
        for (JsonNode pull : listUpdatedSince(headAndBase, "all", since)) {
            boolean fromOurBranch =
                    hasSameSourceAndBase(pull, headAndBase) && headAndBase.isHeadOrVariant(headBranch(pull));
            if (!fromOurBranch && !hasLostHeadName(pull)) {
                continue;
            }
            PullRequest found = pullRequest(pull);
            if (!RestJson.time(pull, "created_at").isBefore(since) && found.wasOpenedBy(run)) {
                return Optional.of(new RunPullRequest(found.url(), true));
            }
            List<String> announced = new PullRequestNotes(api, found.number()).announcedCommits(pull, uid);
            if (!announced.isEmpty()) {
                return Optional.of(new RunPullRequest(found.url(), containsAny(pull, announced)));
            }
        }
        return Optional.empty();
    }

    private boolean containsAny(JsonNode pull, List<String> commits) throws RunFailure {
        String path = "/pulls/" + pull.path("number").asLong() + "/commits";
        return commits.contains(pull.at("/head/sha").asText())
                || api.list(path, "could not list a pull request's commits").stream()
                        .anyMatch(commit -> commits.contains(commit.path("sha").asText()));
    }

    @Override
    public final Optional<RepoState> describe() throws RunFailure {
        return api.getIfVisible("").filter(found -> found.has("full_name")).map(this::repoState);
    }

    @Override
    public final String resolveBase(String base) throws RunFailure {
        if (!base.equals(Branches.DEFAULT_BRANCH)) {
            return base;
        }
        String branch = api.repository().path("default_branch").asText("");
        if (branch.isEmpty()) {
            throw new RunFailure("the forge names no default branch of " + api.repo()
                    + ": check delivery.pullRequest.apiUrl, or set base to a branch's name");
        }
        return branch;
    }

    @Override
    public final boolean lacksBranch(String branch) throws RunFailure {
        return api.isMissing(api.get("/branches/" + RestApi.encodeBranch(branch)));
    }

    @Override
    public final void announcePush(long number, String uid, String commit) throws RunFailure {
        new PullRequestNotes(api, number).announcePush(uid, commit);
    }

    @Override
    public final void editDescription(long number, UnaryOperator<String> edit, String uid, String comment)
            throws RunFailure {
        new PullRequestNotes(api, number).edit(edit, uid, comment);
    }

    @Override
    public final boolean postStatus(String commit, CommitStatus status) throws RunFailure {
        try {
            api.post(
                            "/statuses/" + commit,
                            Map.of(
                                    "context",
                                    CommitStatus.CONTEXT,
                                    "state",
                                    status.passed() ? "success" : "failure",
                                    "description",
                                    Text.truncate(status.description(), MAX_STATUS_CHARS),
                                    "target_url",
                                    status.url()))
                    .expect("could not post the commit status");
            return true;
        } catch (Denied _) {
            return false;
        }
    }

    @Override
    public final PullRequest open(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure {
        ForgeResponse response = requestOpen(headAndBase, content);
        String failure = "could not open a pull request on " + headAndBase.target();
        if (isAlreadyOpenError(response)) {
            // The list may not show it yet, in which case a retry will find it.
            return findOpen(headAndBase)
                    .orElseThrow(
                            () -> new TransientFailure(response.failure(failure).explanation(), Duration.ZERO));
        }
        return pullRequest(response.expect(failure));
    }

    @Override
    public final void label(long number, List<String> names) throws RunFailure {
        labels.add(number, names);
    }

    @Override
    public final void requestReview(long number, List<String> reviewers) throws RunFailure {
        List<String> users =
                reviewers.stream().filter(name -> !name.contains("/")).toList();
        List<String> teams = reviewers.stream()
                .filter(name -> name.contains("/"))
                .map(name -> name.substring(name.indexOf('/') + 1))
                .toList();
        api.post("/pulls/" + number + "/requested_reviewers", Map.of("reviewers", users, "team_reviewers", teams))
                .expect("could not request a review from " + String.join(", ", reviewers)
                        + (teams.isEmpty()
                                ? ""
                                : " (for a team, the credential must be able to read the organization's members)"));
    }

    @Override
    public final void checkMayOpenPullRequests() throws RunFailure {
        checkMayCreate("/pulls", "open pull requests on ");
    }

    @Override
    public final void checkMayWriteIssues() throws RunFailure {
        checkMayCreate("/labels", "write the issues and labels of ");
    }

    /** An empty request creates nothing. The forge checks the permission first, and finds the request invalid only after that. */
    private void checkMayCreate(String collection, String action) throws RunFailure {
        ForgeResponse response = api.post(collection, Map.of());
        RunFailure failure = response.failure("the credential may not " + action + api.repo());
        if (response.status() != 422 || failure instanceof TransientFailure) {
            throw failure;
        }
    }

    @Override
    public final Optional<String> userName() throws RunFailure {
        ForgeResponse response = api.get(URI.create(api.apiUrl() + "/user"));
        return Optional.ofNullable(response.json().path("login").textValue()).filter(_ -> response.ok());
    }

    protected final List<JsonNode> listUpdatedSince(HeadAndBase headAndBase, String state, Instant since)
            throws RunFailure {
        Predicate<JsonNode> isOlder = pull -> RestJson.time(pull, "updated_at").isBefore(since);
        return listPulls(state, recentlyUpdatedQuery(headAndBase.branches().base()), isOlder).stream()
                .filter(isOlder.negate())
                .toList();
    }

    protected final List<JsonNode> listPulls(String state, String query, Predicate<JsonNode> stop) throws RunFailure {
        return api.listUntil(
                "/pulls?state=" + state + "&" + query, "could not list the pull requests of " + api.repo(), stop);
    }

    protected static String headWithOwner(HeadAndBase headAndBase) {
        return headAndBase.source().owner() + ":" + headAndBase.branches().head();
    }

    /** Returns the head as the request that opens a pull request names it. */
    protected static String headParameter(HeadAndBase headAndBase) {
        return headAndBase.fromFork()
                ? headWithOwner(headAndBase)
                : headAndBase.branches().head();
    }

    protected static String headBranch(JsonNode pull) {
        return pull.at("/head/ref").asText();
    }

    protected static boolean matches(JsonNode pull, HeadAndBase headAndBase) {
        return hasSameSourceAndBase(pull, headAndBase)
                && headBranch(pull).equals(headAndBase.branches().head());
    }

    private static boolean hasSameSourceAndBase(JsonNode pull, HeadAndBase headAndBase) {
        String headRepo = pull.at("/head/repo/full_name").asText();
        // Without a fork, the forge's own two names are compared, so that renaming the repository does no harm.
        boolean sameSource = headAndBase.fromFork()
                ? headAndBase.source().is(headRepo)
                : headRepo.equals(pull.at("/base/repo/full_name").asText());
        return sameSource
                && pull.at("/base/ref").asText().equals(headAndBase.branches().base());
    }

    private static PullRequest pullRequest(JsonNode pull) throws RunFailure {
        String url = pull.path("html_url").asText();
        if (!url.matches("https?://[!-~]{1,500}")) {
            throw new RunFailure("the forge's answer has no pull request URL");
        }
        return new PullRequest(pull.path("number").asLong(), url, RestJson.body(pull));
    }
}
