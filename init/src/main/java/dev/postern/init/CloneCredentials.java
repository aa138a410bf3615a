package dev.postern.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The credentials with which init clones. Closing it revokes those that were minted. */
final class CloneCredentials implements AutoCloseable {
    private final ForgeHttpClient http;
    private final CredentialProvider credentials;
    private final Map<Remote, CloneAccess> opened = new LinkedHashMap<>();
    private final List<CredentialSession> sessions = new ArrayList<>();

    CloneCredentials(ForgeHttpClient http, CredentialProvider credentials) {
        this.http = http;
        this.credentials = credentials;
    }

    /** A broker serves the whole run but may know only its first repository. Any other that it refuses is cloned anonymously. */
    void open(Remote remote, boolean first) throws RunFailure {
        if (remote.credential() == null || opened.containsKey(remote)) {
            return;
        }
        CredentialSession session = credentials.openSession(remote.credential(), remote.name(), TokenPermissions.READ);
        sessions.add(session);
        try {
            opened.put(
                    remote,
                    session.use(credential ->
                            new CloneAccess(GitHttpEndpoint.locate(http, remote.url(), credential), credential)));
        } catch (RunFailure e) {
            if (first || e instanceof TransientFailure || !(remote.credential() instanceof CredentialSource.Broker)) {
                throw e;
            }
        }
    }

    CloneAccess of(Remote remote) {
        return opened.getOrDefault(remote, new CloneAccess(remote.url(), null));
    }

    /** An App's token for cloning is read-only and will be revoked, so the agent gets its own, which expires in an hour. It can write if the App can. */
    CloneAccess forAgent(Remote remote) throws RunFailure {
        CloneAccess cloning = of(remote);
        return remote.credential() instanceof CredentialSource.App app
                ? credentials
                        .openSession(
                                app,
                                remote.name(),
                                TokenPermissions.READ.andIfGranted(
                                        TokenPermissions.PUSH.and(TokenPermissions.WRITE_PULL_REQUESTS)))
                        .use(credential -> new CloneAccess(cloning.url(), credential))
                : cloning;
    }

    Map<String, String> gitConfig() {
        Map<String, String> config = new LinkedHashMap<>();
        opened.values().forEach(access -> config.putAll(access.gitConfig()));
        return config;
    }

    boolean hasNewToken() {
        return opened.values().stream()
                .anyMatch(access ->
                        access.credential() != null && access.credential().isNew());
    }

    @Override
    public void close() {
        sessions.forEach(CredentialSession::close);
    }
}
