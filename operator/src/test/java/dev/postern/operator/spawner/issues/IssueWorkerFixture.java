package dev.postern.operator.spawner.issues;

import static dev.postern.kit.github.GitHubIssues.WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.operator.spawner.InMemorySpawnerStore;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
    IssueWorker worker;

    @BeforeEach
    void start(@TempDir Path folder) throws RunFailure {
        github = new GitHubStandIn(folder, "127.0.0.1");
        github.createRepository("acme/app");
        github.apps()
                .setInstallationPermissions(Map.of(
                        "issues",
                        "write",
                        "pull_requests",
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
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        URI api = URI.create(github.apiUrl());
        CredentialSession session = Forges.credentials(
                        http, _ -> Optional.of(key), new SecretMasker(), new Retries(Instant.EPOCH, _ -> {}))
                .openSession(source, REPO, TokenPermissions.WRITE_ISSUES.andIfGranted(TokenPermissions.READ_CHECKS));
        worker = new IssueWorker(Forges.issueTracker(http, new ForgeRef("github", api, REPO), session), REPO);
    }

    void poll() throws RunFailure {
        worker.poll(store);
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
        store.setSpec("issues: { followUp: { checks: true, reviews: true, maxRounds: 2 } }");
        GitHubIssues.Issue issue = openLabelledIssue("as labelled");
        poll();
        store.endRunningAgents(PULL, null);
        poll();
        return issue;
    }
}
