package dev.postern.courier.publish;

import static java.util.Objects.requireNonNull;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.Remote;

/**
 * The only place where the courier obtains a credential in order to use it. It requires an {@link ApprovedChange}, so
 * no credential is minted or sent anywhere for work that the policy refused. {@code RunSecrets} also reads the values of
 * the run's secrets, but only to search the work for them.
 *
 * @param secrets the keys of {@code agent-secrets} that are mounted into the courier's container
 */
record PushCredentialReader(Remote remote, SecretReader secrets, ForgeHttpClient http, SecretMasker masker) {
    /** The two are the same session unless the branch is pushed to a fork. Closing revokes any minted token. */
    record Sessions(CredentialSession forPush, CredentialSession forApi) implements AutoCloseable {
        @Override
        public void close() {
            try (forPush) {
                forApi.close();
            }
        }
    }

    /** Each session obtains its credential at its first use, with only the permissions that this change needs. */
    Sessions open(ApprovedChange approved, HeadAndBase headAndBase, Retries retries) {
        CredentialSource source = requireNonNull(remote.credential());
        CredentialProvider provider = Forges.credentials(http, secrets, masker, retries);
        TokenPermissions push = approved.touchesWorkflows()
                ? TokenPermissions.PUSH.and(TokenPermissions.PUSH_WORKFLOWS)
                : TokenPermissions.PUSH;
        if (headAndBase.fromFork()) {
            return new Sessions(
                    provider.openSession(source, headAndBase.source(), push),
                    provider.openSession(source, headAndBase.target(), TokenPermissions.WRITE_PULL_REQUESTS));
        }
        CredentialSession both =
                provider.openSession(source, headAndBase.source(), push.and(TokenPermissions.WRITE_PULL_REQUESTS));
        return new Sessions(both, both);
    }
}
