package dev.postern.operator.spawner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.station.Station;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.operator.MockCluster;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The operator on the mock server, with a recipe that delivers to the GitHub stand-in. */
abstract class SpawnerFixture {
    static final String SPAWNER = "worker";
    static final String RECIPE = "fixer";
    static final String READY = "agent-ready";
    static final String WORKING = "agent-working";
    static final String BLOCKED = "agent-blocked";

    MockCluster cluster;
    GitHubStandIn github;

    /** How many requests have hung since {@link #hangOn}. */
    final AtomicInteger hungRequests = new AtomicInteger();

    private final CountDownLatch forgeReleased = new CountDownLatch(1);

    @BeforeEach
    void start(@TempDir Path folder) {
        github = new GitHubStandIn(folder, "127.0.0.1");
        github.createRepository("acme/app");
        cluster = new MockCluster().startOperator();
        cluster.create(Secret.class, Api.SECRET, tokenData(GitHubStandIn.TOKEN));
        createRecipeAndStation(RECIPE, github);
    }

    @AfterEach
    void stop() {
        cluster.close();
        releaseForge();
        github.close();
    }

    static String tokenData(String token) {
        return "data: { TOKEN: '%s' }".formatted(Base64.getEncoder().encodeToString(token.getBytes(UTF_8)));
    }

    void createRecipeAndStation(String name, GitHubStandIn forge) {
        cluster.create(AgentDefinition.class, name, """
                spec:
                  prompt: Fix it.
                  model: exec
                  tool_config: { command: ["true"] }
                  resources: { repos: [{ name: app, url: '%s', token_secret: TOKEN }] }
                  delivery: { pullRequest: { base: main, titleTemplate: Fix it, apiUrl: '%s' } }
                """.formatted(forge.cloneUrl("acme/app"), forge.apiUrl()));
        cluster.create(
                Station.class,
                name,
                "spec: { agentDefRef: %s, template: { spec: { containers: [{ name: agent }] } } }".formatted(name));
    }

    void createSpawner(String fields) {
        cluster.create(AgentSpawner.class, SPAWNER, "spec: { stationRef: %s, %s }".formatted(RECIPE, fields));
    }

    AgentSpawner spawner() {
        return cluster.get(AgentSpawner.class, SPAWNER);
    }

    GitHubIssues.Issue openLabelledIssue() {
        return github.issues().open("text").label(GitHubIssues.WRITER, READY);
    }

    /** Waits for the reason, and returns the one condition that is true. */
    Condition awaitReason(String name, Reason reason) {
        cluster.eventually(() ->
                assertThat(conditions(name)).extracting(Condition::getReason).contains(reason.value()));
        return assertThat(conditions(name))
                .filteredOn(Condition::getStatus, "True")
                .singleElement()
                .actual();
    }

    Condition awaitReason(Reason reason) {
        return awaitReason(SPAWNER, reason);
    }

    List<Condition> conditions(String name) {
        return requireNonNullElse(cluster.get(AgentSpawner.class, name).getStatus(), SpawnerStatus.NONE)
                .conditions();
    }

    /** Waits until there is exactly one Agent and it has its Job, and returns its name. */
    String awaitOnlyRun() {
        cluster.eventually(
                () -> assertThat(cluster.list(Agent.class)).singleElement().matches(Agent::hasStarted));
        return cluster.list(Agent.class).getFirst().getMetadata().getName();
    }

    void awaitLabels(GitHubIssues.Issue issue, String... labels) {
        cluster.eventually(() -> assertThat(issue.labels()).containsExactly(labels));
    }

    /** Requests that match "METHOD path" are neither carried out nor answered until {@link #releaseForge}. */
    void hangOn(String requestRegex) {
        github.intercept((request, next) -> {
            if ((request.method() + " " + request.uri().getPath()).matches(requestRegex)
                    && forgeReleased.getCount() > 0) {
                hungRequests.incrementAndGet();
                try {
                    forgeReleased.await();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
            }
            return next.handle(request);
        });
    }

    void awaitHungRequests(int count) {
        cluster.eventually(() -> assertThat(hungRequests).hasValue(count));
    }

    void releaseForge() {
        forgeReleased.countDown();
    }
}
