package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueComments;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestComments;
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
            "query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { issue: issueOrPullRequest(number: $number) { ... on Issue { title body url state lastEditedAt } ... on PullRequest { title body url lastEditedAt } } } }";

    private final GitHubPullRequests feedback;
    private @Nullable ForgeResponse firstPage;
    private List<IssueSummary> listed = List.of();

    GitHubTracker(RestApi api) {
        super(api, new RestLabels(api));
        feedback = new GitHubPullRequests(api);
    }

    /** Labelling an issue moves it to the front of this order, so the list is read again only if its first page changes. */
    @Override
    public List<IssueSummary> listLabelled(String label) throws RunFailure {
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
        List<JsonNode> all = events(number);
        List<JsonNode> events = sinceLabelChange(all, label);
        if (!issue.path("state").asText().equals("OPEN") || events.isEmpty() || !addsLabel(events.getFirst())) {
            // The issue may have left a later page of the list, so the next poll must read all pages.
            firstPage = null;
            return Optional.empty();
        }
        return Optional.of(labelledIssue(
                events.getFirst(), all, checked(issue, RestJson.time(events.getFirst(), "created_at"), events)));
    }

    @Override
    public CheckedText textReadAt(long number, Instant time) throws RunFailure {
        JsonNode issue = queryIssue(number);
        return checked(
                issue,
                time,
                events(number).stream()
                        .filter(event -> !RestJson.time(event, "created_at").isBefore(time))
                        .toList());
    }

    /** Times are in whole seconds, so an edit in the same second may have come after. */
    private static CheckedText checked(JsonNode issue, Instant time, List<JsonNode> laterEvents) {
        boolean edited = (issue.hasNonNull("lastEditedAt")
                        && !RestJson.time(issue, "lastEditedAt").isBefore(time))
                || laterEvents.stream()
                        .anyMatch(event -> event.path("event").asText().equals("renamed"));
        return new CheckedText(
                new IssueText(
                        issue.path("title").asText(),
                        RestJson.body(issue),
                        issue.path("url").asText(),
                        List.of()),
                edited);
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
    protected boolean addsLabel(JsonNode event) {
        return event.path("event").asText().equals("labeled");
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

    @Override
    public Optional<String> attachmentAt(String address) {
        return new GitHubAttachments(api).idOf(address);
    }

    @Override
    public IssueComments comments() {
        return new RestComments(api, feedback::remarkOfComment, _ -> List.of());
    }

    @Override
    public PullRequestFeedback pullRequests() {
        return feedback;
    }
}
