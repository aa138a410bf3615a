package dev.postern.archive.console.access;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.ForgeUser;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;

/** The authorization code flow with PKCE, at GitHub or Gitea. */
final class ForgeOAuth {
    private static final int TIMEOUT_MILLIS = 20_000;

    private final SignInSettings settings;
    private final ForgeKind kind;
    private final ForgeHttpClient http;

    /** What the browser must bring back from the forge. */
    record Attempt(String state, String verifier, String returnTo) {
        static Attempt toReach(String returnTo) {
            return new Attempt(new State().getValue(), new CodeVerifier().getValue(), returnTo);
        }
    }

    /** @param lifetime zero if the forge states none */
    record Token(String value, Duration lifetime) {}

    ForgeOAuth(SignInSettings settings) throws RunFailure {
        this.settings = settings;
        this.kind = ForgeKinds.byApiUrl(settings.apiUrl());
        this.http = new ForgeHttpClient(settings.network());
    }

    String forgeName() {
        return kind.displayName();
    }

    URI authorizationUrl(Attempt attempt) {
        return new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(settings.clientId()))
                .endpointURI(URI.create(requireNonNullElse(settings.webUrl(), kind.webUrl(settings.apiUrl()))
                        + "/login/oauth/authorize"))
                .redirectionURI(callback())
                .scope(Scope.parse(kind.signInScopes()))
                .state(new State(attempt.state()))
                .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    Token redeem(String code, Attempt attempt) throws RunFailure {
        URI endpoint = URI.create(kind.webUrl(settings.apiUrl()) + "/login/oauth/access_token");
        HTTPRequest request = new TokenRequest.Builder(
                        endpoint,
                        new ClientSecretPost(new ClientID(settings.clientId()), new Secret(settings.clientSecret())),
                        new AuthorizationCodeGrant(
                                new AuthorizationCode(code), callback(), new CodeVerifier(attempt.verifier())))
                .build()
                .toHTTPRequest();
        request.setAccept("application/json");
        request.setFollowRedirects(false);
        request.setProxy(http.proxyFor(endpoint));
        request.setSSLSocketFactory(http.tls().getSocketFactory());
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        try {
            HTTPResponse response = request.send();
            // GitHub reports an error with the status 200.
            JsonNode body = Json.parseObject(requireNonNullElse(response.getBody(), ""));
            if (body.has("error") || !response.indicatesSuccess()) {
                throw new RunFailure(forgeName() + " refused the sign-in: "
                        + body.path("error_description")
                                .asText(body.path("error").asText("HTTP " + response.getStatusCode())));
            }
            AccessToken token = AccessTokenResponse.parse(response).getTokens().getAccessToken();
            return new Token(token.getValue(), Duration.ofSeconds(token.getLifetime()));
        } catch (IOException | ParseException e) {
            throw new RunFailure("could not complete the sign-in at " + endpoint, e);
        }
    }

    ForgeUser userOf(String token) {
        return kind.user(
                http, new ForgeRef(kind.id(), settings.apiUrl(), RepoName.allOf("user")), new Credential("", token));
    }

    private URI callback() {
        return URI.create(settings.consoleUrl() + ForgeSignIn.CALLBACK);
    }
}
