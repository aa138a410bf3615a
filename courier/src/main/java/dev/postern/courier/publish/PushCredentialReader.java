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
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;

/**
 * The only place where the courier obtains a credential in order to use it. It requires an {@link ApprovedChange}, so
 * no credential is minted or sent anywhere for work that the policy refused. {@code RunSecrets} also reads the values of
 * the run's secrets, but only to search the work for them.
 *
 * @param secrets the keys of {@code agent-secrets} that are mounted into the courier's container
 */
record PushCredentialReader(Remote remote, SecretReader secrets, ForgeHttpClient http, SecretMasker masker) {
    /**
     * The first two are the same session unless the branch is pushed to a fork. Closing revokes any minted token.
     *
     * @param forWorkflows for a push that the forge takes for a change of a workflow, although its commits make none
     */
    record Sessions(CredentialSession forPush, CredentialSession forApi, CredentialSession forWorkflows)
            implements AutoCloseable {
        @Override
        public void close() {
            try (forPush;
                    forWorkflows) {
                forApi.close();
            }
        }
    }

    /** Each session obtains its credential at its first use, with only the permissions that this change needs. */
    Sessions open(ApprovedChange approved, HeadAndBase headAndBase, CourierPlan plan, Retries retries) {
        CredentialSource source = requireNonNull(remote.credential());
        CredentialProvider provider = Forges.credentials(http, secrets, masker, retries);
        TokenPermissions push = approved.touchesWorkflows()
                ? TokenPermissions.PUSH.and(TokenPermissions.PUSH_WORKFLOWS)
                : TokenPermissions.PUSH;
        TokenPermissions api = permissionsFor(plan);
        CredentialSession forWorkflows =
                provider.openSession(source, headAndBase.source(), push.andIfGranted(TokenPermissions.PUSH_WORKFLOWS));
        if (headAndBase.fromFork()) {
            // A pull request from a private fork needs a token that can read the fork too.
            return new Sessions(
                    provider.openSession(source, headAndBase.source(), push),
                    provider.openSession(source, headAndBase.target(), api.alsoForFork(headAndBase.source())),
                    forWorkflows);
        }
        CredentialSession both = provider.openSession(source, headAndBase.source(), push.and(api));
        return new Sessions(both, both, forWorkflows);
    }

    /** A missing label, reviewer or commit status does not fail a delivery, so their permissions are optional. */
    private static TokenPermissions permissionsFor(CourierPlan plan) {
        CourierPlan.PullRequest pullRequest = plan.pullRequest();
        TokenPermissions permissions = TokenPermissions.WRITE_PULL_REQUESTS;
        if (plan.verifier() != null) {
            permissions = permissions.andIfGranted(TokenPermissions.WRITE_STATUSES);
        }
        if (!pullRequest.labels().isEmpty()) {
            permissions = permissions.andIfGranted(TokenPermissions.WRITE_ISSUES);
        }
        return pullRequest.hasTeamReviewers() ? permissions.andIfGranted(TokenPermissions.READ_TEAMS) : permissions;
    }
}
