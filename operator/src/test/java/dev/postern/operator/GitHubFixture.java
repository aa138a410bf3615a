package dev.postern.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.crds.Api;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.kit.ChartDefaults;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The operator on the mock server, with a recipe that may serve all of acme on the GitHub stand-in. */
public abstract class GitHubFixture {

    protected static final String RECIPE = "fixer";
    protected static final String RATE_LIMITS = "rateLimits: " + ChartDefaults.githubRateLimits();

    protected MockCluster cluster;
    protected GitHubStandIn github;

    protected String operatorConfig() {
        return "{}";
    }

    @BeforeEach
    protected void startOperatorAndForge(@TempDir Path folder) {
        github = new GitHubStandIn(folder, "127.0.0.1");
        cluster = new MockCluster(operatorConfig()).startOperator();
        cluster.create(
                Secret.class,
                Api.SECRET,
                "data: { TOKEN: '%s', APP: '%s' }"
                        .formatted(base64(GitHubStandIn.TOKEN), base64(GitHubApps.privateKey())));
        cluster.create(AgentDefinition.class, RECIPE, """
    spec:
      prompt: Fix {repo}.
      model: exec
      tool_config: { command: ["true"] }
      resources: { repos: [%s] }
      delivery: { pullRequest: { base: HEAD, titleTemplate: Fix it, apiUrl: '%s' } }
    """.formatted(firstRepo("token_secret: TOKEN"), github.apiUrl()));
        cluster.create(
                Station.class,
                RECIPE,
                "spec: { agentDefRef: fixer, successfulRunsHistoryLimit: 0, failedRunsHistoryLimit: 0, template: { spec: { containers: [{ name: agent }] } } }");
    }

    @AfterEach
    protected void stopOperatorAndForge() {
        cluster.close();
        github.close();
    }

    protected static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    protected String firstRepo(String credential) {
        return "{ name: app, url: '%s', allow: ['acme/*'], %s }"
                .formatted(github.cloneUrl("acme/template"), credential);
    }

    protected void useApp() {
        github.apps()
                .setInstallationPermissions(Map.of("contents", "write", "pull_requests", "write", "issues", "write"));
        cluster.patch(
                AgentDefinition.class,
                RECIPE,
                "spec: { resources: { repos: [%s] } }"
                        .formatted(firstRepo("github_app: { id: %d, key_secret: APP }".formatted(GitHubApps.ID))));
    }

    /** Adds these repositories of acme, without any topic. */
    protected void addRepos(String... names) {
        Stream.of(names).forEach(name -> github.repositories().add("acme/" + name));
    }

    protected void addNumberedRepos(int from, int to) {
        IntStream.range(from, to).forEach(number -> addRepos("app-%04d".formatted(number)));
    }

    protected void restartOperator() {
        cluster.stopOperator();
        cluster.startOperator();
    }

    /** The Agents that have been released and have not ended. */
    protected List<Agent> running() {
        return cluster.list(Agent.class).stream()
                .filter(agent -> !agent.hasEnded() && !agent.awaitsRelease())
                .toList();
    }

    /** Lets time pass in steps until the assertion holds. */
    protected void afterSomeTime(Duration step, ThrowingRunnable assertion) {
        cluster.eventually(() -> {
            cluster.advance(step);
            assertion.run();
        });
    }
}
