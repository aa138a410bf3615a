package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.rest.RestApi;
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
    protected List<IssueSummary> fetchLabelled(String label) throws RunFailure {
        return oldestFirst(api.listIfExists("/issues?state=open&labels=" + RestApi.encode(label)), label);
    }

    @Override
    public Optional<LabelledIssue> findLabelled(long number, String label) throws RunFailure {
        JsonNode issue = api.getIfExists("/issues/" + number).orElse(MissingNode.getInstance());
        List<JsonNode> events = eventsSinceLabelChange(number, label);
        // A label event's body is "1" if the label was added.
        if (!isOpenWithLabel(issue, label)
                || events.isEmpty()
                || !events.getFirst().path("body").asText().equals("1")) {
            return Optional.empty();
        }
        JsonNode event = events.getFirst();
        Instant at = RestJson.time(event, "created_at");
        // Gitea records when an issue was last updated in any way, but not when it was last edited.
        boolean edited =
                events.stream().anyMatch(later -> later.path("type").asText().equals("change_title"))
                        || (RestJson.time(issue, "updated_at").isAfter(at)
                                && !access(RestJson.author(issue)).canWrite());
        return Optional.of(
                labelledIssue(event, edited, issue, issue.path("html_url").asText()));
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
    protected String outcome(JsonNode status) {
        return status.path("status").asText();
    }

    @Override
    protected boolean requestsChanges(JsonNode review) {
        return review.path("state").asText().equals("REQUEST_CHANGES")
                && !review.path("dismissed").asBoolean();
    }

    @Override
    public Access access(String user) throws RunFailure {
        return user.isEmpty() ? Access.NONE : new GiteaPushAccess(api).of(user);
    }
}
