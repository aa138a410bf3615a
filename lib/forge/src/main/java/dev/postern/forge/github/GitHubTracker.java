package dev.postern.forge.github;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestTracker;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class GitHubTracker extends RestTracker {
    private static final int LOG_BYTES = 16 << 10;

    /** Only GraphQL says when a body was edited, and here the text and that time are of one moment. */
    private static final String ISSUE =
            "query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { issue(number: $number) { title body url state lastEditedAt } } }";

    private @Nullable ForgeResponse firstPage;
    private List<Listed> listed = List.of();

    public GitHubTracker(RestApi api) {
        super(api);
    }

    /** A labelling moves its issue to the front of this order, so while the first page stands, so does the list. */
    @Override
    public List<Listed> labelled(String label) throws RunFailure {
        api.sweep();
        String path = "/issues?state=open&sort=updated&direction=desc&labels=" + RestApi.segment(label);
        ForgeResponse first = api.get(api.page(path, 1));
        if (!first.equals(firstPage)) {
            first.expect("could not list the issues of " + api.repo());
            listed = oldestFirst(api.all(path), label);
            firstPage = first;
        }
        return listed;
    }

    @Override
    public Optional<Labelling> labelling(long number, String label) throws RunFailure {
        JsonNode issue = query(number);
        List<JsonNode> events = sinceLastAbout(label, api.all("/issues/" + number + "/events"));
        if (!issue.path("state").asText().equals("OPEN")
                || events.isEmpty()
                || !events.getFirst().path("event").asText().equals("labeled")) {
            // It has left the list from beyond the first page.
            firstPage = null;
            return Optional.empty();
        }
        JsonNode event = events.getFirst();
        Instant at = time(event.path("created_at"));
        // Times are in whole seconds, so an edit in the same second may have come after.
        boolean edited = (issue.hasNonNull("lastEditedAt")
                        && !time(issue.path("lastEditedAt")).isBefore(at))
                || events.stream()
                        .anyMatch(later -> later.path("event").asText().equals("renamed"));
        return Optional.of(new Labelling(
                event.path("id").asText(),
                event.at("/actor/login").asText(""),
                at,
                edited,
                issue.path("title").asText(),
                issue.path("body").asText(""),
                issue.path("url").asText()));
    }

    @Override
    public String labeller(long number, String label) throws RunFailure {
        return sinceLastAbout(label, api.all("/issues/" + number + "/events")).stream()
                .findFirst()
                .map(event -> event.at("/actor/login").asText(""))
                .orElse("");
    }

    /** GitHub's answer takes in teams and the organization's base permission. */
    @Override
    public Access access(String user) throws RunFailure {
        boolean writer = !user.isEmpty()
                && api.find(
                                "/collaborators/" + RestApi.segment(user) + "/permission",
                                "could not ask whether " + user + " can write")
                        .filter(answer ->
                                WRITERS.contains(answer.path("permission").asText()))
                        .isPresent();
        return writer ? Access.WRITE : Access.NONE;
    }

    private JsonNode query(long number) throws RunFailure {
        URI endpoint = URI.create(api.root().toString().replaceFirst("/v3$", "") + "/graphql");
        Map<String, Object> variables =
                Map.of("owner", api.repo().owner(), "name", api.repo().name(), "number", number);
        ForgeResponse response = api.send(ForgeRequest.post(endpoint, Map.of("query", ISSUE, "variables", variables)));
        JsonNode answer = response.expect("could not read issue " + number);
        List<String> errors = answer.path("errors")
                .valueStream()
                .map(error -> error.path("type").asText())
                .toList();
        if (!errors.stream().allMatch("NOT_FOUND"::equals)) {
            // GraphQL says 200 to everything, a rate limit too.
            int status = errors.stream().anyMatch(type -> type.startsWith("RATE_LIMIT")) ? 429 : response.status();
            throw new ForgeResponse(response.url(), status, response.headers(), response.body())
                    .failure("could not read issue " + number);
        }
        return answer.at("/data/repository/issue");
    }

    @Override
    public void removeLabel(long issue, String label) throws RunFailure {
        api.write(ForgeRequest.delete(api.at("/issues/" + issue + "/labels/" + RestApi.segment(label))));
    }

    /** Check runs are apart from statuses. */
    @Override
    public List<Feedback> failedChecks(String commit) throws RunFailure {
        Stream<Feedback> runs = api.all("/commits/" + commit + "/check-runs", "/check_runs").stream()
                .filter(run -> run.path("conclusion").asText().matches("failure|timed_out"))
                .map(run -> new Feedback("check-" + run.path("id").asText(), () -> describe(run)));
        return Stream.concat(runs, super.failedChecks(commit).stream()).toList();
    }

    /** A check run of GitHub Actions has its job's id. */
    private String describe(JsonNode run) throws RunFailure {
        Optional<String> log = run.at("/app/slug").asText().equals("github-actions")
                ? api.tail("/actions/jobs/" + run.path("id").asText() + "/logs", LOG_BYTES)
                : Optional.empty();
        return Stream.concat(
                        Stream.of("title", "summary", "text")
                                .map(part -> run.path("output").path(part).asText("")),
                        log.stream())
                .filter(part -> !part.isBlank())
                .collect(joining("\n", "The check " + run.path("name").asText() + " failed:\n", ""));
    }
}
