package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.operator.spawner.InMemorySpawnerStore;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.request.EarlierTurns;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs an IssueWorker against the GitHub stand-in, as an App that has only the permissions that the worker asks for. */
abstract class IssueWorkerFixture {
    static final RepoName REPO = new RepoName("acme", "app");
    static final String PULL = "https://example.com/acme/app/pull/9000";
    static final String READY = "agent-ready";
    static final byte[] KEY = GitHubApps.privateKey().getBytes(UTF_8);

    @AutoClose
    GitHubStandIn github;

    final InMemorySpawnerStore store = new InMemorySpawnerStore("issues: {}");
    Path origin;
    IssueWorker worker;
    Instant now = Instant.now();

    @BeforeEach
    void start(@TempDir Path folder) throws RunFailure {
        github = new GitHubStandIn(folder, "127.0.0.1");
        origin = github.createRepository("acme/app");
        github.apps()
                .setInstallationPermissions(Map.of(
                        "issues",
                        "write",
                        "pull_requests",
                        "write",
                        "contents",
                        "read",
                        "checks",
                        "read",
                        "statuses",
                        "read",
                        "actions",
                        "read"));
        restartOperator();
    }

    void restartOperator() throws RunFailure {
        restartOperator(
                new CredentialSource.App(Integer.toString(GitHubApps.ID), "key", "github", URI.create(github.apiUrl())),
                KEY);
    }

    void restartOperator(CredentialSource source, byte[] key) throws RunFailure {
        worker = newWorker(store, source, key);
    }

    IssueWorker newWorker(SpawnerStore of, CredentialSource source, byte[] key) throws RunFailure {
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        URI api = URI.create(github.apiUrl());
        CredentialSession session = Forges.credentials(
                        http, _ -> Optional.of(key), new SecretMasker(), new Retries(Instant.EPOCH, _ -> {}))
                .openSession(source, REPO, ForgeConnection.permissions(of.issueSettings()));
        return new IssueWorker(
                Forges.issueTracker(http, new ForgeRef("github", api, REPO), session),
                REPO,
                ((InstantSource) () -> now).withZone(ZoneOffset.UTC));
    }

    /** The operator asks for a new token when the spec changes. */
    void setIssues(String fields) throws RunFailure {
        store.setSpec("issues: " + fields);
        restartOperator();
    }

    /** Ten seconds pass after each poll. */
    void poll() throws RunFailure {
        worker.poll(store);
        now = now.plusSeconds(10);
        github.issues().letTimePass(Duration.ofSeconds(10));
    }

    GitHubIssues.Issue openLabelledIssue(String body) {
        return github.issues().open(body).label(WRITER, READY);
    }

    List<String> releasedParameters(String parameter) {
        return store.released.stream()
                .map(agent -> agent.getSpec().parameters().get(parameter))
                .toList();
    }

    GitHubIssues.Issue openWatchedIssue() throws RunFailure {
        return openWatchedIssue("{ followUp: { checks: true, reviews: true, maxRounds: 2 } }");
    }

    GitHubIssues.Issue openWatchedIssue(String fields) throws RunFailure {
        setIssues(fields);
        GitHubIssues.Issue issue = openLabelledIssue("as labelled");
        poll();
        store.endRunningAgents(PULL, null);
        poll();
        return issue;
    }

    /** What the spawner adds to the recipe's prompt for its latest run. */
    String lastPrompt() {
        AgentSpec spec = store.released.getLast().getSpec();
        return EarlierTurns.describe(lastSource().context().turns())
                + Objects.toString(spec.message(), "")
                + spec.parameters().getOrDefault("follow_up", "");
    }

    AgentSource.Issue lastSource() {
        return (AgentSource.Issue) AgentSource.of(store.released.getLast());
    }

    void endWith(String prUrl, AgentReport report) {
        store.endRunningAgents(AgentStatusBuilder.builder()
                .prUrl(prUrl)
                .report(report)
                .failureReason(report.question().isEmpty() ? null : "the agent is blocked: " + report.question())
                .usage(new AgentStatus.Usage(1, 1, 0, 0, 0, 0.25, List.of())));
    }

    static String statusOf(GitHubIssues.Issue issue) {
        return assertThat(issue.comments())
                .filteredOn(text -> text.startsWith("### Postern"))
                .singleElement()
                .actual();
    }

    /** Postern's comments, without the status comment. */
    static List<String> repliesOn(GitHubIssues.Issue issue) {
        return issue.comments().stream()
                .filter(text -> text.contains("<!-- postern ") && !text.startsWith("### Postern"))
                .toList();
    }
}
