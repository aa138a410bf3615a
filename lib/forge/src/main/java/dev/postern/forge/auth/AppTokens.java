package dev.postern.forge.auth;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.RepoName;

/** Mints and revokes the short-lived tokens of an app that is installed on a forge. */
public interface AppTokens {
    interface Factory {
        AppTokens create(ForgeHttpClient http, CredentialSource.App app);
    }

    /** Returns a token that is valid for this repository only. */
    String mint(String privateKey, RepoName repo, TokenPermissions permissions) throws RunFailure;

    /** Fails unless the app could mint a token with these permissions. It mints nothing. */
    void checkGranted(String privateKey, RepoName repo, TokenPermissions permissions) throws RunFailure;

    /** Succeeds also for a token that has already expired. */
    void revoke(Credential token) throws RunFailure;
}
