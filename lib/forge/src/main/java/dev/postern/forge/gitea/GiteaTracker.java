package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueComments;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestComments;
import dev.postern.forge.rest.RestJson;
import dev.postern.forge.rest.RestTracker;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

final class GiteaTracker extends RestTracker {
    GiteaTracker(RestApi api) {
        super(api, new GiteaLabels(api));
    }

    @Override
    public List<IssueSummary> listLabelled(String label) throws RunFailure {
        return oldestFirst(api.listIfExists("/issues?state=open&labels=" + RestApi.encode(label)), label);
    }

    @Override
    public Optional<LabelledIssue> findLabelled(long number, String label) throws RunFailure {
        JsonNode issue = api.getIfExists("/issues/" + number).orElse(MissingNode.getInstance());
        List<JsonNode> all = events(number);
        List<JsonNode> events = sinceLabelChange(all, label);
        if (!isOpenWithLabel(issue, label) || events.isEmpty() || !addsLabel(events.getFirst())) {
            return Optional.empty();
        }
        return Optional.of(labelledIssue(
                events.getFirst(), all, checked(issue, RestJson.time(events.getFirst(), "created_at"), events)));
    }

    @Override
    public CheckedText textReadAt(long number, Instant time) throws RunFailure {
        JsonNode issue = api.get("/issues/" + number).expect("could not read issue " + number);
        List<JsonNode> later = RestJson.time(issue, "updated_at").isAfter(time)
                ? events(number).stream()
                        .filter(event -> RestJson.time(event, "created_at").isAfter(time))
                        .toList()
                : List.of();
        return checked(issue, time, later);
    }

    /** Gitea records when an issue was last updated in any way, but not when it was last edited. */
    private CheckedText checked(JsonNode issue, Instant time, List<JsonNode> laterEvents) throws RunFailure {
        boolean edited = laterEvents.stream()
                        .anyMatch(event -> event.path("type").asText().equals("change_title"))
                || (RestJson.time(issue, "updated_at").isAfter(time)
                        && !access(RestJson.author(issue)).canWrite());
        return new CheckedText(
                new IssueText(
                        issue.path("title").asText(),
                        RestJson.body(issue),
                        issue.path("html_url").asText(),
                        GiteaAttachments.listedIn(issue)),
                edited);
    }

    @Override
    protected List<JsonNode> events(long issue) throws RunFailure {
        return api.listIfExists("/issues/" + issue + "/timeline");
    }

    @Override
    protected String actor(JsonNode event) {
        return RestJson.author(event);
    }

    @Override
    protected boolean addsLabel(JsonNode event) {
        return event.path("body").asText().equals("1");
    }

    @Override
    public Access access(String user) throws RunFailure {
        return user.isEmpty() ? Access.NONE : new GiteaPushAccess(api).of(user);
    }

    @Override
    public Optional<String> attachmentAt(String address) {
        return GiteaAttachments.idOf(address);
    }

    @Override
    public IssueComments comments() {
        return new RestComments(api, GiteaPullRequests::remarkOfComment, GiteaAttachments::listedIn);
    }

    @Override
    public PullRequestFeedback pullRequests() {
        return new GiteaPullRequests(api);
    }
}
