package dev.postern.init;

import dev.postern.forge.Credentials;
import dev.postern.forge.GitServer;
import dev.postern.forge.Http;
import dev.postern.forge.Lease;
import dev.postern.forge.Permissions;
import dev.postern.forge.TransientFailure;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RunFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The credentials with which init clones. Closing it gives back those that were minted for that. */
final class Accesses implements AutoCloseable {
    private final Http http;
    private final Credentials credentials;
    private final Map<Remote, Access> opened = new LinkedHashMap<>();
    private final List<Lease> leases = new ArrayList<>();

    Accesses(Http http, Credentials credentials) {
        this.http = http;
        this.credentials = credentials;
    }

    /** A broker is the run's and not a repository's, and may know only the first one; another may well be public. */
    void open(Remote remote, boolean first) throws RunFailure {
        if (remote.credential() == null || opened.containsKey(remote)) {
            return;
        }
        Lease lease = credentials.lease(remote.credential(), remote.name(), Permissions.READ);
        leases.add(lease);
        try {
            opened.put(
                    remote,
                    lease.use(credential -> new Access(GitServer.locate(http, remote.url(), credential), credential)));
        } catch (RunFailure e) {
            if (first || e instanceof TransientFailure || !(remote.credential() instanceof CredentialSource.Broker)) {
                throw e;
            }
        }
    }

    Access of(Remote remote) {
        return opened.getOrDefault(remote, new Access(remote.url(), null));
    }

    /** An App's token for cloning cannot write and will be revoked, so the agent gets one of its own, which runs out in an hour. */
    Access forAgent(Remote remote) throws RunFailure {
        Access cloning = of(remote);
        return remote.credential() instanceof CredentialSource.App app
                ? credentials
                        .lease(app, remote.name(), Permissions.PUSH.and(Permissions.PROPOSE))
                        .use(credential -> new Access(cloning.url(), credential))
                : cloning;
    }

    Map<String, String> gitConfig() {
        Map<String, String> config = new LinkedHashMap<>();
        opened.values().forEach(access -> config.putAll(access.gitConfig()));
        return config;
    }

    @Override
    public void close() {
        leases.forEach(Lease::close);
    }
}
