package dev.postern.planner.run;

import dev.postern.crds.Reason;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.Map;

/** A repository on a forge and the credential for it, which is what a status records. */
public record ForgeTarget(ForgeRef forge, CredentialSource credential) {

    /**
     * A status does not store the forge's kind, so it is recognized from the address as it was when the run was planned.
     *
     * @param parameters the source of a broker's credential, which is never put into a status
     */
    public static ForgeTarget of(SpawnerStatus.Repository stored, Map<String, String> parameters) throws Rejection {
        ForgeRef forge = ForgeKinds.reference(URI.create(stored.apiUrl()), stored.name())
                .orElseThrow(() -> new Rejection(
                        Reason.NO_TARGET_REPO,
                        "status",
                        "the status names " + stored.name() + ", which is not a valid repository path on its forge"));
        String key = stored.secretKey();
        if (key == null) {
            return new ForgeTarget(forge, broker(stored, parameters));
        }
        return new ForgeTarget(
                forge,
                stored.appId() == null
                        ? new CredentialSource.Token(key)
                        : new CredentialSource.App(stored.appId(), key, forge.kind(), forge.apiUrl()));
    }

    private static CredentialSource broker(SpawnerStatus.Repository stored, Map<String, String> parameters)
            throws Rejection {
        return BrokerParameters.parse(parameters)
                .orElseThrow(() -> new Rejection(
                        Reason.NO_CREDENTIAL,
                        "parameters",
                        "the broker for " + stored.name() + " is no longer among the parameters: restore "
                                + BrokerParameters.URL + " and " + BrokerParameters.CREDENTIAL));
    }

    public RepoName repo() {
        return forge.repo();
    }

    /** Returns another repository on the same forge, with the same credential. */
    public ForgeTarget withRepo(RepoName other) {
        return new ForgeTarget(forge.withRepo(other), credential);
    }

    public boolean hasRateLimits() {
        return ForgeKinds.byId(forge.kind()).hasRateLimits();
    }

    public SpawnerStatus.Repository toStatus() {
        String apiUrl = forge.apiUrl().toString();
        String name = repo().toString();
        return switch (credential) {
            case CredentialSource.Token token -> new SpawnerStatus.Repository(apiUrl, name, token.key(), null);
            case CredentialSource.App app -> new SpawnerStatus.Repository(apiUrl, name, app.key(), app.id());
            case CredentialSource.Broker _ -> new SpawnerStatus.Repository(apiUrl, name, null, null);
        };
    }
}
