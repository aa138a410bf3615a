package dev.postern.cli.repository;

import dev.postern.client.ForgeAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls a recipe's repositories from this machine with the recipe's credentials. Closing it revokes the tokens that it created. */
public final class RepositoryAccess implements AutoCloseable {
    private final SecretMasker masker = new SecretMasker();
    private final List<CredentialSession> sessions = new ArrayList<>();
    private final ForgeHttpClient http;
    private final CredentialProvider credentials;

    public interface Action {
        /** @param url the repository's URL after any redirect */
        void run(URI url, @Nullable Credential credential) throws RunFailure;
    }

    /** Trusts the chart's CA bundle, but uses this machine's proxy, because the cluster's proxy may be unreachable from here. */
    public RepositoryAccess(KubernetesClient client, RecipeLookup recipes) throws RunFailure {
        NetworkSettings network = NetworkSettings.of(
                System.getenv(), recipes.settings().pods().network().caBundle());
        ForgeAccess forges = new ForgeAccess(client, network);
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
            withCredential(
                    remote.credential(),
                    remote.name(),
                    permissions,
                    credential -> action.run(GitHttpEndpoint.locate(http, remote.url(), credential), credential));
        }
    }

    public void withCredential(
            CredentialSource source,
            @Nullable RepoName repo,
            TokenPermissions permissions,
            CredentialSession.Action action)
            throws RunFailure {
        sessions.add(credentials.openSession(source, repo, permissions));
        try {
            sessions.getLast().run(action);
        } catch (RunFailure e) {
            throw new RunFailure(masker.apply(e.explanation()));
        }
    }

    @Override
    public void close() {
        sessions.forEach(CredentialSession::close);
    }
}
