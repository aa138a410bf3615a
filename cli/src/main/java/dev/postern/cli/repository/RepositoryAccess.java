package dev.postern.cli.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.client.ForgeAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.client.repos.RepoDirectories;
import dev.postern.client.repos.RepoSelector;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.RepoSelection;
import dev.postern.forge.Forge;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls a recipe's repositories from this machine with the recipe's credentials. Closing it revokes the tokens that it created. */
public final class RepositoryAccess implements AutoCloseable {
    private final SecretMasker masker = new SecretMasker();
    private final List<CredentialSession> sessions = new ArrayList<>();
    private final Function<String, Optional<byte[]>> secrets;
    private final ForgeAccess forges;
    private final String namespace;
    private final ForgeHttpClient http;
    private final CredentialProvider credentials;

    public interface Action {
        /** @param url the repository's URL after any redirect */
        void run(URI url, @Nullable Credential credential) throws RunFailure;
    }

    public interface TrackerAction {
        void run(IssueTracker tracker) throws RunFailure;
    }

    public interface Question<T> {
        T ask(Forge forge) throws RunFailure;
    }

    /** Trusts the chart's CA bundle, but uses this machine's proxy, because the cluster's proxy may be unreachable from here. */
    public RepositoryAccess(KubernetesClient client, RecipeLookup recipes) throws RunFailure {
        NetworkSettings network = NetworkSettings.of(
                System.getenv(), recipes.settings().pods().network().caBundle());
        forges = new ForgeAccess(client, network);
        namespace = recipes.namespace();
        secrets = key -> ForgeAccess.secret(client, recipes.namespace(), key);
        http = forges.http();
        credentials = forges.credentials(recipes.namespace(), masker);
    }

    public ForgeHttpClient http() {
        return http;
    }

    public void withRepository(Remote remote, TokenPermissions permissions, Action action) throws RunFailure {
        if (remote.credential() == null) {
            action.run(GitHttpEndpoint.locate(http, remote.url(), null), null);
        } else {
            use(remote.credential(), remote.name(), permissions, credential -> {
                action.run(GitHttpEndpoint.locate(http, remote.url(), credential), credential);
                return true;
            });
        }
    }

    /** Calls a forge's API with a credential that has these permissions. */
    public <T> T ask(ForgeTarget target, TokenPermissions permissions, Question<T> question) throws RunFailure {
        return use(
                target.credential(),
                target.repo(),
                permissions,
                credential -> question.ask(Forges.forge(http, target.forge(), credential)));
    }

    public SelectedRepos select(RepoScope scope, RepoSelection selection) throws RunFailure, Rejection {
        try (RepoDirectories directories =
                new RepoDirectories(forges, namespace, scope.own(), TokenPermissions.READ_PULL_REQUESTS)) {
            return RepoSelector.select(directories, scope, selection);
        }
    }

    /** Calls a repository's issue tracker with a credential that has these permissions. */
    public void withTracker(ForgeTarget target, TokenPermissions permissions, TrackerAction action) throws RunFailure {
        try {
            action.run(
                    Forges.issueTracker(http, target.forge(), open(target.credential(), target.repo(), permissions)));
        } catch (RunFailure e) {
            throw mask(e);
        }
    }

    /** Fails unless the App has these permissions. It creates no token. */
    public void checkGranted(CredentialSource.App app, RepoName repo, TokenPermissions permissions) throws RunFailure {
        credentials.checkGranted(app, repo, permissions);
    }

    public boolean hasKey(String key) {
        return secrets.apply(key)
                .filter(value -> !new String(value, UTF_8).isBlank())
                .isPresent();
    }

    private RunFailure mask(RunFailure failure) {
        return new RunFailure(masker.apply(failure.explanation()));
    }

    private <T> T use(
            CredentialSource source,
            @Nullable RepoName repo,
            TokenPermissions permissions,
            CredentialSession.Step<T> step)
            throws RunFailure {
        try {
            return open(source, repo, permissions).use(step);
        } catch (RunFailure e) {
            throw mask(e);
        }
    }

    private CredentialSession open(CredentialSource source, @Nullable RepoName repo, TokenPermissions permissions) {
        sessions.add(credentials.openSession(source, repo, permissions));
        return sessions.getLast();
    }

    @Override
    public void close() {
        sessions.forEach(CredentialSession::close);
    }
}
