package dev.postern.forge.github;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.forge.http.Retries;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestDirectory;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One GraphQL query covers 100 repositories, at one point of the quota for each list of issues or pull requests that it reads in all of them. */
final class GitHubDirectory extends RestDirectory {

    private static final String LABEL_FIELDS =
            "label(name: $label) { id } labelled: issues(first: 1, states: OPEN, labels: [$label]) { totalCount }";
    private static final String LATEST =
            "(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }";

    private final Retries.Step<Boolean> isApp;

    /** @param isApp whether the credential is the token of an App's installation */
    GitHubDirectory(RestApi api, Retries.Step<Boolean> isApp) {
        super(api);
        this.isApp = isApp;
    }

    /** With the oldest first, a repository that is created or renamed meanwhile moves no other to a page that has been read. */
    @Override
    protected Optional<List<JsonNode>> listAll() throws RunFailure {
        if (isApp.run()) {
            return listAt("/installation/repositories", "/repositories");
        }
        Optional<List<JsonNode>> ofOrganization = listAt("/orgs/" + owner() + "/repos?sort=created&direction=asc", "");
        // A user's own list has only the public repositories.
        return ofOrganization.isPresent()
                        || api.getIfVisible("/users/" + owner()).isEmpty()
                ? ofOrganization
                : listAt("/user/repos?affiliation=owner,collaborator&sort=created&direction=asc", "");
    }

    /** The size is in kilobytes and is updated late, so 0 alone proves nothing. */
    @Override
    protected Set<RepoName> emptyAmong(List<RepoName> repos) throws RunFailure {
        Map<RepoName, JsonNode> answers =
                queryEach("query", Map.of(), repos, repo -> inRepository(repo, "isEmpty"), "repositories");
        answers.values().removeIf(repository -> !repository.path("isEmpty").asBoolean());
        return answers.keySet();
    }

    @Override
    public Map<PullRequestRef, PullRequestStatus> statusOf(List<PullRequestRef> pullRequests) throws RunFailure {
        Map<PullRequestRef, PullRequestStatus> found = new HashMap<>();
        queryEach(
                        "query",
                        Map.of(),
                        pullRequests,
                        ref -> inRepository(
                                ref.repo(),
                                "databaseId isArchived pullRequest(number: " + ref.number() + ") { state }"),
                        "pull requests")
                .forEach((ref, repository) -> Stream.of(RunSummary.PullRequestState.values())
                        .filter(state -> state.name()
                                .equals(repository.at("/pullRequest/state").asText()))
                        .forEach(state -> found.put(
                                ref,
                                new PullRequestStatus(
                                        state,
                                        repository.path("databaseId").asText(),
                                        repository.path("isArchived").asBoolean()))));
        return found;
    }

    @Override
    public Map<RepoName, IssueActivity> issueActivity(List<RepoName> repos, String label, @Nullable Instant since)
            throws RunFailure {
        String fields = LABEL_FIELDS + (since == null ? "" : " issues" + LATEST + " pullRequests" + LATEST);
        Map<RepoName, IssueActivity> found = new HashMap<>();
        queryEach("query($label: String!)", Map.of("label", label), repos, repo -> inRepository(repo, fields), "issues")
                .forEach((repo, repository) -> found.put(
                        repo,
                        new IssueActivity(
                                repository.at("/labelled/totalCount").asInt() > 0,
                                !repository.hasNonNull("label"),
                                repository.findValuesAsText("updatedAt").stream()
                                        .map(Instant::parse)
                                        .max(Comparator.naturalOrder())
                                        .orElse(Instant.EPOCH))));
        return found;
    }

    private static String inRepository(RepoName repo, String fields) {
        return "repository(owner: %s, name: %s) { %s }"
                .formatted(Json.write(repo.owner()), Json.write(repo.name()), fields);
    }

    /** Leaves out the items for which GitHub reports an error. */
    private <T> Map<T, JsonNode> queryEach(
            String operation,
            Map<String, Object> variables,
            List<T> items,
            Function<T, String> selection,
            String subject)
            throws RunFailure {
        Map<T, JsonNode> answers = new HashMap<>();
        for (List<T> batch : items.stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
            JsonNode data = new GitHubGraphQl(api)
                    .sendForMany(
                            IntStream.range(0, batch.size())
                                    .mapToObj(index -> "r" + index + ": " + selection.apply(batch.get(index)))
                                    .collect(joining("\n", operation + " {\n", "\n}")),
                            variables,
                            "could not read the " + subject + " of " + api.repo());
            IntStream.range(0, batch.size())
                    .filter(index -> data.hasNonNull("r" + index))
                    .forEach(index -> answers.put(batch.get(index), data.get("r" + index)));
        }
        return answers;
    }
}
