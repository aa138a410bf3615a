package dev.postern.forge.gitea;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestDirectory;
import dev.postern.forge.rest.RestJson;
import dev.postern.forge.rest.RestLabels;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class GiteaDirectory extends RestDirectory {

    private static final Set<String> ISSUE_FIELDS = Set.of("id", "repository", "labels", "updated_at");

    GiteaDirectory(RestApi api) {
        super(api);
    }

    /** The owner's own list hides repositories only after it has cut the pages, so an empty page there would not be the last. */
    @Override
    protected Optional<List<JsonNode>> listAll() throws RunFailure {
        // Each of the two lookups needs a scope of its own, and a token may have either.
        Optional<JsonNode> found = api.getIfVisible("/orgs/" + owner());
        if (found.isEmpty()) {
            ForgeResponse user = api.get("/users/" + owner());
            found = user.status() == 404
                    ? Optional.empty()
                    : Optional.of(user.expect(owner()
                            + " is no organization that the credential can see, and could not be looked up as a user"));
        }
        return found.isEmpty()
                ? Optional.empty()
                : listAt(
                        "/repos/search?exclusive=true&sort=id&order=asc&uid="
                                + found.get().path("id").asLong(),
                        "/data");
    }

    @Override
    public Map<PullRequestRef, PullRequestStatus> statusOf(List<PullRequestRef> pullRequests) throws RunFailure {
        Map<PullRequestRef, PullRequestStatus> found = new HashMap<>();
        for (PullRequestRef ref : pullRequests) {
            api.getIfVisible("/repos/" + ref.repo() + "/pulls/" + ref.number())
                    .ifPresent(pull -> found.put(
                            ref,
                            new PullRequestStatus(
                                    stateOf(pull),
                                    pull.at("/base/repo/id").asText(),
                                    pull.at("/base/repo/archived").asBoolean())));
        }
        return found;
    }

    private static RunSummary.PullRequestState stateOf(JsonNode pull) {
        if (pull.hasNonNull("merged_at")) {
            return RunSummary.PullRequestState.MERGED;
        }
        return pull.path("state").asText().equals("closed")
                ? RunSummary.PullRequestState.CLOSED
                : RunSummary.PullRequestState.OPEN;
    }

    /** No list shows the labels of many repositories, so each may lack the label. */
    @Override
    public Map<RepoName, IssueActivity> issueActivity(List<RepoName> repos, String label, @Nullable Instant since)
            throws RunFailure {
        // Gitea answers an unknown label with every issue.
        Set<String> labelled = search("state=open&labels=" + RestApi.encode(label)).stream()
                .filter(issue -> issue.path("labels").valueStream().anyMatch(found -> RestLabels.isNamed(found, label)))
                .map(GiteaDirectory::repositoryOf)
                .collect(toSet());
        Map<String, Instant> updated = since == null
                ? Map.of()
                : search("state=all&since=" + RestApi.encode(since.toString())).stream()
                        .collect(toMap(
                                GiteaDirectory::repositoryOf,
                                issue -> RestJson.time(issue, "updated_at"),
                                (one, other) -> one.isAfter(other) ? one : other));
        return repos.stream()
                .collect(toMap(
                        repo -> repo,
                        repo -> new IssueActivity(
                                labelled.contains(repo.toString()),
                                true,
                                updated.getOrDefault(repo.toString(), Instant.EPOCH))));
    }

    private List<JsonNode> search(String query) throws RunFailure {
        return api.listFields(
                        "/repos/issues/search?owner=" + owner() + "&" + query,
                        "",
                        ISSUE_FIELDS,
                        "could not list the issues of " + owner())
                .orElse(List.of());
    }

    private static String repositoryOf(JsonNode issue) {
        return issue.at("/repository/full_name").asText();
    }
}
