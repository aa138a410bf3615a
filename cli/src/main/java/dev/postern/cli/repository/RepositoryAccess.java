package dev.postern.cli.repository;

import dev.postern.cli.commands.ClusterConnection;
import dev.postern.client.ForgeAccess;
import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.GitHttpEndpoint;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This machine's way to a recipe's repositories, with the recipe's own credentials. Closing it gives back those that were minted. */
public final class RepositoryAccess implements AutoCloseable {
    private final SecretMasker masker = new SecretMasker();
    private final List<CredentialSession> leases = new ArrayList<>();
    private final ForgeHttpClient http;
    private final CredentialProvider credentials;

    public interface Action {
        /** @param url where the repository now is */
        void run(URI url, @Nullable Credential credential) throws RunFailure;
    }

    /** It trusts the chart's CA, but takes this machine's proxy: the cluster's may be out of reach. */
    public RepositoryAccess(ClusterConnection cluster) throws RunFailure {
        NetworkSettings network = NetworkSettings.of(
                System.getenv(), cluster.settings().pods().network().caBundle());
        ForgeAccess forges = new ForgeAccess(cluster.client(), network);
        http = forges.http();
        credentials = forges.credentials(cluster.namespace(), masker);
    }

    public ForgeHttpClient http() {
        return http;
    }

    public void use(Remote remote, TokenPermissions permissions, Action action) throws RunFailure {
        if (remote.credential() == null) {
            action.run(GitHttpEndpoint.locate(http, remote.url(), null), null);
        } else {
            use(
                    remote.credential(),
                    remote.name(),
                    permissions,
                    credential -> action.run(GitHttpEndpoint.locate(http, remote.url(), credential), credential));
        }
    }

    public void use(
            CredentialSource source,
            @Nullable RepoName repo,
            TokenPermissions permissions,
            CredentialSession.Action action)
            throws RunFailure {
        leases.add(credentials.openSession(source, repo, permissions));
        try {
            leases.getLast().run(action);
        } catch (RunFailure e) {
            throw new RunFailure(masker.apply(e.explanation()));
        }
    }

    @Override
    public void close() {
        leases.forEach(CredentialSession::close);
    }
}
