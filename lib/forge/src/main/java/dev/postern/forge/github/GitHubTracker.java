package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.Retries;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestJson;
import dev.postern.forge.rest.RestLabels;
import dev.postern.forge.rest.RestTracker;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class GitHubTracker extends RestTracker {

    /** Only GraphQL says when a body was edited. One query returns the text and that time, so they are consistent. */
    static final String ISSUE_QUERY =
            "query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { issue(number: $number) { title body url state lastEditedAt } } }";

    private final GitHubChecks checks;
    private @Nullable ForgeResponse firstPage;
    private List<IssueSummary> listed = List.of();

    GitHubTracker(RestApi api) {
        super(api, new RestLabels(api));
        checks = new GitHubChecks(api);
    }

    /** Labelling an issue moves it to the front of this order, so the list is read again only if its first page changes. */
    @Override
    protected List<IssueSummary> fetchLabelled(String label) throws RunFailure {
        String path = "/issues?state=open&sort=updated&direction=desc&labels=" + RestApi.encode(label);
        ForgeResponse first = api.get(api.page(path, 1));
        if (!first.equals(firstPage)) {
            first.expect("could not list the issues of " + api.repo());
            listed = oldestFirst(api.listIfExists(path), label);
            firstPage = first;
        }
        return listed;
    }

    @Override
    public Optional<LabelledIssue> findLabelled(long number, String label) throws RunFailure {
        JsonNode issue = queryIssue(number);
        List<JsonNode> events = eventsSinceLabelChange(number, label);
        if (!issue.path("state").asText().equals("OPEN")
                || events.isEmpty()
                || !events.getFirst().path("event").asText().equals("labeled")) {
            // The issue may have left a later page of the list, so the next poll must read all pages.
            firstPage = null;
            return Optional.empty();
        }
        JsonNode event = events.getFirst();
        Instant at = RestJson.time(event, "created_at");
        // Times are in whole seconds, so an edit in the same second may have come after.
        boolean edited = (issue.hasNonNull("lastEditedAt")
                        && !RestJson.time(issue, "lastEditedAt").isBefore(at))
                || events.stream()
                        .anyMatch(later -> later.path("event").asText().equals("renamed"));
        return Optional.of(labelledIssue(event, edited, issue, issue.path("url").asText()));
    }

    @Override
    protected List<JsonNode> events(long issue) throws RunFailure {
        return api.listIfExists("/issues/" + issue + "/events");
    }

    @Override
    protected String actor(JsonNode event) {
        return event.at("/actor/login").asText("");
    }

    @Override
    protected String outcome(JsonNode status) {
        return status.path("state").asText();
    }

    /** A review that was dismissed has another state. */
    @Override
    protected boolean requestsChanges(JsonNode review) {
        return review.path("state").asText().equals("CHANGES_REQUESTED");
    }

    /** GitHub's answer accounts for teams and the organization's base permission. */
    @Override
    public Access access(String user) throws RunFailure {
        boolean writer = !user.isEmpty()
                && api.getIfExists(
                                "/collaborators/" + RestApi.encode(user) + "/permission",
                                "could not ask whether " + user + " can write")
                        .filter(answer -> WRITE_PERMISSIONS.contains(
                                answer.path("permission").asText()))
                        .isPresent();
        return writer ? Access.WRITE : Access.NONE;
    }

    private JsonNode queryIssue(long number) throws RunFailure {
        Map<String, Object> variables =
                Map.of("owner", api.repo().owner(), "name", api.repo().name(), "number", number);
        return new GitHubGraphQl(api)
                .send(ISSUE_QUERY, variables, "could not read issue " + number)
                .at("/repository/issue");
    }

    /** GitHub has check runs as well as commit statuses. */
    @Override
    public List<Retries.Step<List<Feedback>>> failedChecks(String commit) {
        return List.of(() -> checks.failed(commit), () -> failedStatuses(commit));
    }
}
