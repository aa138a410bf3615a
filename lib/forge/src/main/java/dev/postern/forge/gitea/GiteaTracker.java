package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestTracker;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

public final class GiteaTracker extends RestTracker {
    public GiteaTracker(RestApi api) {
        super(api);
    }

    @Override
    public List<JsonNode> labels() throws RunFailure {
        ForgeResponse ofOwner =
                api.get(URI.create(api.root() + "/orgs/" + api.repo().owner() + "/labels?limit=50"));
        return Stream.concat(
                        super.labels().stream(), ofOwner.ok() ? ofOwner.json().valueStream() : Stream.empty())
                .toList();
    }

    @Override
    public List<Listed> labelled(String label) throws RunFailure {
        api.sweep();
        return oldestFirst(api.all("/issues?state=open&labels=" + RestApi.segment(label)), label);
    }

    @Override
    public Optional<Labelling> labelling(long number, String label) throws RunFailure {
        JsonNode issue = api.find("/issues/" + number).orElse(MissingNode.getInstance());
        List<JsonNode> events = sinceLastAbout(label, api.all("/issues/" + number + "/timeline"));
        // An event's body is 1 where the label went on.
        if (!isOpenWith(issue, label)
                || events.isEmpty()
                || !events.getFirst().path("body").asText().equals("1")) {
            return Optional.empty();
        }
        JsonNode event = events.getFirst();
        Instant at = time(event.path("created_at"));
        // Gitea has no time of the last edit, only of the last update of any kind.
        boolean edited =
                events.stream().anyMatch(later -> later.path("type").asText().equals("change_title"))
                        || (time(issue.path("updated_at")).isAfter(at)
                                && !access(author(issue)).canWrite());
        return Optional.of(new Labelling(
                event.path("id").asText(),
                author(event),
                at,
                edited,
                issue.path("title").asText(),
                issue.path("body").asText(""),
                issue.path("html_url").asText()));
    }

    @Override
    public String labeller(long number, String label) throws RunFailure {
        return sinceLastAbout(label, api.all("/issues/" + number + "/timeline")).stream()
                .findFirst()
                .map(RestTracker::author)
                .orElse("");
    }

    @Override
    public Access access(String user) throws RunFailure {
        return user.isEmpty() ? Access.NONE : new GiteaPushAccess(api).of(user);
    }

    @Override
    public void removeLabel(long issue, String label) throws RunFailure {
        for (JsonNode has : api.find("/issues/" + issue + "/labels").orElse(MissingNode.getInstance())) {
            if (isNamed(has, label)) {
                api.write(ForgeRequest.delete(
                        api.at("/issues/" + issue + "/labels/" + has.path("id").asText())));
            }
        }
    }
}
