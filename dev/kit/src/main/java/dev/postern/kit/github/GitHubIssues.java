package dev.postern.kit.github;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Server;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stand-in's issues. Its clock moves at least a second with each change. {@link #WRITER}, the owner of the tokens and every bot can write. */
public final class GitHubIssues {
    public static final String WRITER = "maintainer";

    private final Map<Integer, Issue> issues = new TreeMap<>();
    private final Set<String> labels = new TreeSet<>();
    private final Map<String, Set<String>> labelsByRepo = new HashMap<>();
    private final GitHubComments comments = new GitHubComments(this);
    private final GitHubUploads uploads;
    private Instant clock = Instant.EPOCH;

    GitHubIssues(GitHubUploads uploads) {
        this.uploads = uploads;
    }

    public final class Issue {
        private final int number;
        private final Instant created = tick();
        private final Set<String> labels = new ConcurrentSkipListSet<>();
        private final List<ObjectNode> events = new CopyOnWriteArrayList<>();
        private String title = "Title";
        private String body;
        private boolean isPull;
        private @Nullable String repo;
        private volatile String state = "open";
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

        /** By default, every repository shows the issue. */
        public Issue in(String fullName) {
            repo = fullName;
            return this;
        }

        boolean isIn(String fullName) {
            return repo == null || repo.equals(fullName);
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
            comments.add(number, "outsider", text);
            return this;
        }

        public GitHubComment comment(String user, String text) {
            return comments.add(number, user, text);
        }

        public int number() {
            return number;
        }

        public void close() {
            state = "closed";
            updated = tick();
        }

        public Issue asPullRequest() {
            isPull = true;
            return this;
        }

        public Set<String> labels() {
            return Set.copyOf(labels);
        }

        public List<String> comments() {
            return comments.on(number).stream().map(GitHubComment::body).toList();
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
                    .put("state", state)
                    .put("title", title)
                    .put("body", body)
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

    /** The labels of all repositories. */
    public synchronized Set<String> labels() {
        return Stream.concat(labels.stream(), labelsByRepo.values().stream().flatMap(Set::stream))
                .collect(toSet());
    }

    public synchronized Set<String> labelsIn(String repo) {
        return Stream.concat(labels.stream(), labelsByRepo.getOrDefault(repo, Set.of()).stream())
                .collect(toCollection(TreeSet::new));
    }

    synchronized long countOpenIssues(String repo, String label) {
        return issues.values().stream()
                .filter(issue ->
                        issue.isIn(repo) && !issue.isPull && issue.state.equals("open") && issue.labels.contains(label))
                .count();
    }

    synchronized Optional<Instant> lastUpdate(String repo, boolean ofPullRequests) {
        return issues.values().stream()
                .filter(issue -> issue.isIn(repo) && issue.isPull == ofPullRequests)
                .map(issue -> issue.updated)
                .max(Comparator.naturalOrder());
    }

    public GitHubComments comments() {
        return comments;
    }

    public synchronized Issue get(int number) {
        return issue(Integer.toString(number));
    }

    public synchronized void letTimePass(Duration time) {
        clock = tick().plus(time);
    }

    synchronized Instant tick() {
        clock = Collections.max(List.of(clock.plusSeconds(1), Instant.now().truncatedTo(ChronoUnit.SECONDS)));
        return clock;
    }

    /** Records an update of an issue or a pull request, and returns its time. */
    synchronized Instant touch(int number) {
        get(number).updated = tick();
        return clock;
    }

    static Instant since(Server.Request request) {
        return Instant.parse(request.query().getOrDefault("since", Instant.EPOCH.toString()));
    }

    ObjectNode withHtml(ObjectNode text, Server.Request request) {
        return request.header("Accept").contains("full")
                ? text.put("body_html", uploads.render(text.path("body").asText()))
                : text;
    }

    private Issue issue(String number) {
        return issues.computeIfAbsent(
                Integer.parseInt(number), pullNumber -> new Issue(pullNumber, "").asPullRequest());
    }

    synchronized Server.Response handleGraphQl(JsonNode request) {
        if (request.path("variables").has("id")) {
            return Server.Response.json(
                    200,
                    Map.of(
                            "data",
                            Map.of(
                                    "node",
                                    comments.byId(request.at("/variables/id").asText())
                                            .describeEdit())));
        }
        Issue issue = issue(request.at("/variables/number").asText());
        ObjectNode answer = Server.JSON.createObjectNode();
        answer.withObject("/data/repository/issue")
                .put("title", issue.title)
                .put("body", issue.body)
                .put("state", issue.state.toUpperCase(Locale.ROOT))
                .put("url", "https://example.com/" + issue.number)
                .put("lastEditedAt", issue.edited == null ? null : issue.edited.toString());
        return Server.Response.json(200, answer);
    }

    /** A label that the repository lacks is created, which takes the permission for issues even on a pull request. */
    synchronized Server.Response addLabels(String number, JsonNode request, boolean mayCreate) {
        List<String> names =
                request.path("labels").valueStream().map(JsonNode::asText).toList();
        if (!mayCreate && !labels().containsAll(names)) {
            return Server.Response.json(
                    403, Map.of("message", "You do not have permission to create labels on this repository."));
        }
        names.forEach(name -> issue(number).label(GitHubStandIn.USER, name));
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
                                .filter(issue -> issue.isIn(GitHubStandIn.repoOf(request)))
                                .filter(issue -> !request.query().containsKey("labels")
                                        || issue.labels.contains(request.query().get("labels")))
                                .filter(issue -> List.of("all", issue.state)
                                                .contains(request.query().get("state"))
                                        && !issue.updated.isBefore(since(request)))
                                .sorted(Comparator.comparing((Issue issue) -> issue.updated)
                                        .reversed()),
                        Issue::describe);
            case "GET /issues/*" ->
                Server.Response.json(200, withHtml(issue(path.get(1)).describe(), request));
            case "GET /issues/*/events" -> page(request, issue(path.get(1)).events.stream(), event -> event);
            case "GET /labels" ->
                page(
                        request,
                        labelsIn(GitHubStandIn.repoOf(request)).stream(),
                        name -> OpenApi.minimalInstance("label").put("name", name));
            case "GET /collaborators/*/permission" ->
                Server.Response.json(
                        200,
                        OpenApi.minimalInstance("repository-collaborator-permission")
                                .put(
                                        "permission",
                                        List.of(WRITER, GitHubStandIn.USER).contains(path.get(1))
                                                        || path.get(1).endsWith("[bot]")
                                                ? "write"
                                                : "read"));
            case "POST /labels" -> {
                labelsByRepo
                        .computeIfAbsent(GitHubStandIn.repoOf(request), _ -> new HashSet<>())
                        .add(request.json().path("name").asText());
                yield Server.Response.json(201, OpenApi.minimalInstance("label"));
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

    static <T> Server.Response page(Server.Request request, Stream<T> items, Function<T, JsonNode> describe) {
        return Server.Response.json(
                200, itemsOfPage(request, items).map(describe).toList());
    }

    static <T> Stream<T> itemsOfPage(Server.Request request, Stream<T> items) {
        long size = Math.min(100, Long.parseLong(request.query().getOrDefault("per_page", "30")));
        return items.skip(size * (Long.parseLong(request.query().getOrDefault("page", "1")) - 1))
                .limit(size);
    }
}
