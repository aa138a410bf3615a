package dev.postern.e2e;

import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** A handle on an AgentSpawner for a scenario's Station, and on the issues of that scenario's repository. */
record Worker(Scenario scenario) {
    static final String READY_LABEL = "agent-ready";

    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    static Worker forIssues(Scenario scenario, String issues) {
        scenario.recipe(
                        "{ prompt: '{issue_title}: {issue_body}', delivery: { pullRequest: { titleTemplate: '{issue_title}' } } }")
                .createRecipeAndStation();
        return create(scenario, "issues: " + Yaml.patched(Yaml.parse("pollSeconds: 2"), Yaml.parse(issues)));
    }

    static Worker create(Scenario scenario, String spec) {
        Cluster.create(
                "AgentSpawner",
                scenario.name,
                Yaml.patched(Yaml.parse("stationRef: " + scenario.name), Yaml.parse(spec)));
        return new Worker(scenario);
    }

    Condition awaitReason(String reason) {
        return await().atMost(Run.SHORT_TIMEOUT)
                .ignoreExceptionsMatching(
                        failure -> failure instanceof NullPointerException || failure instanceof NoSuchElementException)
                .until(
                        () -> Cluster.CLIENT
                                .resources(AgentSpawner.class)
                                .withName(scenario.name)
                                .require()
                                .getStatus()
                                .conditions()
                                .getFirst(),
                        ready -> ready.getReason().equals(reason));
    }

    int openIssue(String author, String body) {
        return scenario.repo
                .repoApi("POST", "/issues?sudo=" + author, Map.of("title", "Fix it", "body", body))
                .path("number")
                .asInt();
    }

    /** Waits until the spawner has created the label, and then adds it as this user. */
    void addReadyLabel(int issue, String user) {
        await().atMost(Run.SHORT_TIMEOUT)
                .until(() -> scenario.repo
                        .repoApi("GET", "/labels", null)
                        .findValuesAsText("name")
                        .contains(READY_LABEL));
        // Gitea timestamps the label and the issue's update separately. If they fell in different seconds, it would
        // look like an edit.
        await().pollInterval(Duration.ofMillis(10)).until(() -> System.currentTimeMillis() % 1000 < 200);
        scenario.repo.repoApi(
                "POST", "/issues/" + issue + "/labels?sudo=" + user, Map.of("labels", List.of(READY_LABEL)));
    }

    int openReadyIssue(String body) {
        int issue = openIssue(GiteaRepo.USER, body);
        addReadyLabel(issue, GiteaRepo.USER);
        return issue;
    }

    List<String> labels(int issue) {
        return scenario.repo
                .repoApi("GET", "/issues/" + issue + "/labels", null)
                .findValuesAsText("name");
    }

    void awaitLabels(int issue, String... labels) {
        await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> labels(issue), List.of(labels)::equals);
    }

    List<String> comments(int issue) {
        return scenario.repo
                .repoApi("GET", "/issues/" + issue + "/comments", null)
                .findValuesAsText("body");
    }

    List<Agent> agents() {
        return Cluster.CLIENT
                .resources(Agent.class)
                .withLabel("agents.re-cinq.com/spawner", scenario.name)
                .list()
                .getItems();
    }

    Run awaitRun(int count) {
        List<Agent> agents = await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(250))
                .until(this::agents, all -> all.size() == count);
        return new Run(agents.stream()
                .max(Comparator.comparing(agent -> agent.getMetadata().getCreationTimestamp()))
                .orElseThrow()
                .getMetadata()
                .getName());
    }

    void suspend(boolean suspended) {
        Cluster.sh("kubectl patch agentspawner " + scenario.name + " --type merge --patch '{\"spec\":{\"suspend\":"
                + suspended + "}}'");
        awaitReason(suspended ? "Suspended" : "Active");
    }

    void delete() {
        Cluster.sh("kubectl delete agentspawner " + scenario.name + " --ignore-not-found --timeout 1m");
    }
}
