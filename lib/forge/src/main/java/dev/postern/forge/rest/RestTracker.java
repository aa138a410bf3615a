package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueTracker;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Issues, for forges whose API is modelled on GitHub's. */
public abstract class RestTracker implements IssueTracker {
    /** The repository permissions that allow a push. */
    public static final Set<String> WRITE_PERMISSIONS = Set.of("write", "admin", "owner");

    protected final RestApi api;
    private final RestLabels labels;

    protected RestTracker(RestApi api, RestLabels labels) {
        this.api = api;
        this.labels = labels;
    }

    /** Returns an issue's events, oldest first. */
    protected abstract List<JsonNode> events(long issue) throws RunFailure;

    /** Returns the user who caused an event, or the empty string. */
    protected abstract String actor(JsonNode event);

    /** Whether an event of a label put it on, and did not take it off. */
    protected abstract boolean addsLabel(JsonNode event);

    /** Applies the label filter again, because a forge may answer an unknown label with every issue. */
    protected static List<IssueSummary> oldestFirst(List<JsonNode> issues, String label) {
        return issues.stream()
                .filter(issue -> isOpenWithLabel(issue, label))
                .sorted(Comparator.comparing((JsonNode issue) -> RestJson.time(issue, "created_at"))
                        .thenComparingLong(issue -> issue.path("number").asLong()))
                .map(RestTracker::summary)
                .distinct()
                .toList();
    }

    private static IssueSummary summary(JsonNode issue) {
        return new IssueSummary(
                issue.path("number").asLong(), RestJson.time(issue, "updated_at"), issue.hasNonNull("pull_request"));
    }

    protected static boolean isOpenWithLabel(JsonNode issue, String label) {
        return issue.path("state").asText().equals("open")
                && issue.path("labels").valueStream().anyMatch(found -> RestLabels.isNamed(found, label));
    }

    /** Returns the last event that added or removed the label, and all later events. It is empty if there is none. */
    protected static List<JsonNode> sinceLabelChange(List<JsonNode> events, String label) {
        int last = IntStream.range(0, events.size())
                .filter(index -> RestLabels.isNamed(events.get(index).path("label"), label))
                .max()
                .orElse(events.size());
        return events.subList(last, events.size());
    }

    /** @param event the last of the events that added the label */
    protected final LabelledIssue labelledIssue(JsonNode event, List<JsonNode> events, CheckedText text) {
        String label = event.at("/label/name").asText();
        return new LabelledIssue(
                event.path("id").asText(),
                actor(event),
                RestJson.time(event, "created_at"),
                text,
                events.stream()
                        .filter(use -> RestLabels.isNamed(use.path("label"), label) && addsLabel(use))
                        .map(use -> RestJson.time(use, "created_at"))
                        .toList());
    }

    @Override
    public final String lastLabelledBy(long number, String label) throws RunFailure {
        return sinceLabelChange(events(number), label).stream()
                .findFirst()
                .map(this::actor)
                .orElse("");
    }

    @Override
    public final void createMissingLabels(List<String> names) throws RunFailure {
        labels.createMissing(names);
    }

    @Override
    public final void addLabel(long issue, String label) throws RunFailure {
        if (api.getIfExists("/issues/" + issue).isPresent()) {
            labels.add(issue, List.of(label));
        }
    }

    @Override
    public final void removeLabel(long issue, String label) throws RunFailure {
        labels.remove(issue, label);
    }

    @Override
    public final List<IssueSummary> listUpdatedSince(Instant since) throws RunFailure {
        return api.listIfExists("/issues?state=all&since=" + RestApi.encode(since.toString())).stream()
                .map(RestTracker::summary)
                .toList();
    }

    @Override
    public final Optional<IssueState> state(long number) throws RunFailure {
        return api.getIfExists("/issues/" + number)
                .map(issue -> new IssueState(
                        issue.path("state").asText().equals("open"),
                        issue.hasNonNull("pull_request"),
                        issue.path("labels")
                                .valueStream()
                                .map(label -> label.path("name").asText())
                                .toList()));
    }

    @Override
    public final boolean wasUnlabelled(long number, String label) throws RunFailure {
        return sinceLabelChange(events(number), label).stream().limit(1).anyMatch(event -> !addsLabel(event));
    }
}
