package dev.postern.forge.auth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.Unauthorized;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a plan's credential source into a credential, and registers each credential with the masker. */
public final class CredentialProvider {
    private static final String TOKEN_USER = "x-access-token";

    private final ForgeHttpClient http;
    private final AppTokens.Factory apps;
    private final SecretReader keys;
    private final SecretMasker masker;
    private final Retries retries;

    public CredentialProvider(
            ForgeHttpClient http, AppTokens.Factory apps, SecretReader keys, SecretMasker masker, Retries retries) {
        this.http = http;
        this.apps = apps;
        this.keys = keys;
        this.masker = masker;
        this.retries = retries;
    }

    public CredentialSession openSession(
            CredentialSource source, @Nullable RepoName repo, TokenPermissions permissions) {
        CredentialSession.Action revoke =
                source instanceof CredentialSource.App app ? apps.create(http, app)::revoke : _ -> {};
        // The masker must still know a credential after the session is closed, when a failure is reported.
        SecretMasker.Rotation masked = masker.newRotation(CredentialSession.MAX_REMEMBERED);
        Retries.Step<Credential> obtainAndMask = () -> {
            Credential credential = obtain(source, repo, permissions);
            masked.add(credential.maskedForms());
            return credential;
        };
        return new CredentialSession(
                obtainAndMask,
                revoke,
                retries,
                message -> source instanceof CredentialSource.Token(String key)
                        ? message + "; store a valid token under the key " + key + " of agent-secrets"
                        : message);
    }

    /** Wraps a credential that another session has obtained and will revoke. */
    public CredentialSession sessionUsing(Credential credential) {
        return new CredentialSession(() -> credential, _ -> {}, retries, message -> message);
    }

    /** Fails unless the App could get a token with these permissions. */
    public void checkGranted(CredentialSource.App app, RepoName repo, TokenPermissions permissions) throws RunFailure {
        apps.create(http, app).checkGranted(read(app.key()), repo, permissions);
    }

    public CredentialProvider withRetries(Retries other) {
        return new CredentialProvider(http, apps, keys, masker, other);
    }

    private Credential obtain(CredentialSource source, @Nullable RepoName repo, TokenPermissions permissions)
            throws RunFailure {
        return switch (source) {
            case CredentialSource.Token(String key) ->
                Credential.checked(TOKEN_USER, read(key), "the key " + key + " of agent-secrets");
            case CredentialSource.App app -> {
                AppTokens tokens = apps.create(http, app);
                yield Credential.checked(
                                TOKEN_USER,
                                tokens.mint(read(app.key()), requireName(repo), permissions),
                                "the App's token")
                        .newFor(tokens.propagationTime());
            }
            case CredentialSource.Broker broker -> exchange(broker, requireName(repo));
        };
    }

    private static RepoName requireName(@Nullable RepoName repo) throws RunFailure {
        if (repo == null) {
            throw new RunFailure(
                    "a broker or an App needs the repository's owner/name, and its URL has none: use a URL that ends in owner/name, or use token_secret");
        }
        return repo;
    }

    private String read(String key) throws RunFailure {
        try {
            return keys.readTrimmed(key)
                    .orElseThrow(
                            () -> new Unauthorized(RunFailure.missingKey(key).explanation()));
        } catch (IOException e) {
            throw new RunFailure("could not read the key " + key + " of agent-secrets", e);
        }
    }

    private Credential exchange(CredentialSource.Broker broker, RepoName repo) throws RunFailure {
        masker.add(broker.credential());
        Credential runCredential = Credential.checked("", broker.credential(), "the parameter git_credential");
        ForgeResponse response = http.send(
                ForgeRequest.post(broker.url(), Map.of("repo", repo.toString())).authorized(runCredential.bearer()));
        JsonNode answer = response.expect("the credential broker refused " + repo);
        return Credential.checked(
                answer.path("username").asText(),
                answer.path("password").asText(""),
                "the credential broker's password");
    }
}
