package dev.postern.forge.auth;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.RepoName;
import java.time.Duration;

/** Mints and revokes the short-lived tokens of an app that is installed on a forge. */
public interface AppTokens {
    interface Factory {
        AppTokens create(ForgeHttpClient http, CredentialSource.App app);
    }

    /** How long a new token may be answered with 401, 403 or 404 while it spreads to all of the forge's servers. */
    Duration propagationTime();

    /**
     * Returns a token that is valid only for this repository, and for any that the permissions add. Only the operator and the plugin ask for
     * {@link RepoName#allOf all repositories} of an owner, and only to read them.
     */
    String mint(String privateKey, RepoName repo, TokenPermissions permissions) throws RunFailure;

    /** Fails unless the app could mint a token with these permissions. It mints nothing. */
    void checkGranted(String privateKey, RepoName repo, TokenPermissions permissions) throws RunFailure;

    /** Succeeds also for a token that has already expired. */
    void revoke(Credential token) throws RunFailure;
}
