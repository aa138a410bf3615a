package dev.postern.kit.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stand-in's issues. Its clock moves a second with each change. Only the user {@link #WRITER} can write. */
public final class GitHubIssues {
    public static final String WRITER = "maintainer";

    private final Map<Integer, Issue> issues = new TreeMap<>();
    private final Set<String> labels = new TreeSet<>();
    private Instant clock = Instant.parse("2026-01-01T00:00:00Z");

    public final class Issue {
        private final int number;
        private final Instant created = tick();
        private final Set<String> labels = new TreeSet<>();
        private final List<String> comments = new ArrayList<>();
        private final List<ObjectNode> events = new ArrayList<>();
        private String title = "Title";
        private String body;
        private boolean isPull;
        private Instant updated = created;
        private @Nullable Instant edited;

        private Issue(int number, String body) {
            this.number = number;
            this.body = body;
        }

        public Issue label(String user, String label) {
            if (labels.add(label)) {
                event("labeled", user).putObject("label").put("name", label).put("color", "ededed");
            }
            return this;
        }

        /** An imported issue can have a label without an event for it. */
        public Issue labelWithoutEvent(String label) {
            labels.add(label);
            return this;
        }

        public Issue unlabel(String label) {
            if (labels.remove(label)) {
                event("unlabeled", WRITER).putObject("label").put("name", label).put("color", "ededed");
            }
            return this;
        }

        public Issue edit(String text) {
            body = text;
            updated = tick();
            edited = updated;
            return this;
        }

        public Issue rename(String text) {
            event("renamed", "outsider").putObject("rename").put("from", title).put("to", text);
            title = text;
            return this;
        }

        public Issue comment(String text) {
            comments.add(text);
            updated = tick();
            return this;
        }

        public Issue asPullRequest() {
            isPull = true;
            return this;
        }

        public Set<String> labels() {
            return Set.copyOf(labels);
        }

        public List<String> comments() {
            return List.copyOf(comments);
        }

        private ObjectNode event(String type, String user) {
            updated = tick();
            events.add(OpenApi.minimalInstance(type + "-issue-event")
                    .put("id", updated.getEpochSecond())
                    .put("event", type)
                    .put("created_at", updated.toString()));
            events.getLast().withObject("/actor").put("login", user);
            return events.getLast();
        }

        private ObjectNode describe() {
            ObjectNode issue = OpenApi.minimalInstance("issue")
                    .put("number", number)
                    .put("state", "open")
                    .put("created_at", created.toString())
                    .put("updated_at", updated.toString());
            labels.forEach(label -> issue.withArray("labels").addObject().put("name", label));
            if (isPull) {
                Stream.of("url", "html_url", "diff_url", "patch_url").forEach(issue.putObject("pull_request")::putNull);
            }
            return issue;
        }
    }

    public synchronized Issue open(String body) {
        return issues.computeIfAbsent(issues.size() + 1, number -> new Issue(number, body));
    }

    public Set<String> labels() {
        return Set.copyOf(labels);
    }

    private Instant tick() {
        clock = clock.plusSeconds(1);
        return clock;
    }

    private Issue issue(String number) {
        return issues.computeIfAbsent(
                Integer.parseInt(number), pullNumber -> new Issue(pullNumber, "").asPullRequest());
    }

    synchronized Server.Response handleGraphQl(JsonNode request) {
        Issue issue = issue(request.at("/variables/number").asText());
        ObjectNode answer = Server.JSON.createObjectNode();
        answer.withObject("/data/repository/issue")
                .put("title", issue.title)
                .put("body", issue.body)
                .put("state", "OPEN")
                .put("url", "https://example.com/" + issue.number)
                .put("lastEditedAt", issue.edited == null ? null : issue.edited.toString());
        return Server.Response.json(200, answer);
    }

    /** A label that the repository lacks is created, which takes the permission for issues even on a pull request. */
    synchronized Server.Response addLabels(String number, JsonNode request, boolean mayCreate) {
        List<String> names =
                request.path("labels").valueStream().map(JsonNode::asText).toList();
        if (!mayCreate && !labels.containsAll(names)) {
            return Server.Response.json(
                    403, Map.of("message", "You do not have permission to create labels on this repository."));
        }
        names.forEach(name -> issue(number).label("postern", name));
        return Server.Response.json(200, List.of());
    }

    public synchronized void createLabel(String name) {
        labels.add(name);
    }

    public synchronized Set<String> labelsOf(int number) {
        return issue(Integer.toString(number)).labels();
    }

    synchronized Server.Response handle(String route, List<String> path, Server.Request request) {
        return switch (route) {
            case "GET /issues" ->
                page(
                        request,
                        issues.values().stream()
                                .filter(issue ->
                                        issue.labels.contains(request.query().get("labels")))
                                .sorted(Comparator.comparing((Issue issue) -> issue.updated)
                                        .reversed()),
                        Issue::describe);
            case "GET /issues/*" -> Server.Response.json(200, issue(path.get(1)).describe());
            case "GET /issues/*/events" -> page(request, issue(path.get(1)).events.stream(), event -> event);
            case "GET /issues/*/comments" ->
                page(
                        request,
                        issue(path.get(1)).comments.stream(),
                        text -> OpenApi.minimalInstance("issue-comment").put("body", text));
            case "GET /labels" ->
                page(
                        request,
                        labels.stream(),
                        name -> OpenApi.minimalInstance("label").put("name", name));
            case "GET /collaborators/*/permission" ->
                Server.Response.json(
                        200,
                        OpenApi.minimalInstance("repository-collaborator-permission")
                                .put("permission", path.get(1).equals(WRITER) ? "write" : "read"));
            case "POST /labels" -> {
                labels.add(request.json().path("name").asText());
                yield Server.Response.json(201, OpenApi.minimalInstance("label"));
            }
            case "POST /issues/*/comments" -> {
                issue(path.get(1)).comment(request.json().path("body").asText());
                yield Server.Response.json(201, OpenApi.minimalInstance("issue-comment"));
            }
            case "DELETE /issues/*/labels/*" -> {
                boolean had = issue(path.get(1)).labels.contains(path.get(3));
                issue(path.get(1)).unlabel(path.get(3));
                yield had
                        ? Server.Response.json(200, List.of())
                        : Server.Response.json(404, Map.of("message", "Label does not exist"));
            }
            default -> throw new AssertionError("the stand-in does not implement " + route);
        };
    }

    private static <T> Server.Response page(Server.Request request, Stream<T> items, Function<T, JsonNode> describe) {
        long size = Long.parseLong(request.query().getOrDefault("per_page", "30"));
        return Server.Response.json(
                200,
                items.skip(size * (Long.parseLong(request.query().getOrDefault("page", "1")) - 1))
                        .limit(size)
                        .map(describe)
                        .toList());
    }
}
