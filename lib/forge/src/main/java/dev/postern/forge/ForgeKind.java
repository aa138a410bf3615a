package dev.postern.forge;

import dev.postern.forge.auth.AppTokens;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Everything that differs from one forge's software to another's. Each kind has its own package. */
public interface ForgeKind {
    /** The name by which plans refer to this kind. */
    String id();

    /** The name that users know, for messages. */
    String displayName();

    /** The key of {@code agent-secrets} under which the manual stores a token of this kind. */
    String usualTokenKey();

    /** Whether the address is that of this kind's API. It is judged by its form alone, without a request. */
    boolean recognizes(URI apiUrl);

    /** Returns the API of the public service that hosts this repository, which a recipe need not name. */
    default Optional<URI> hostedApiUrl(URI cloneUrl) {
        return Optional.empty();
    }

    /** Returns the repository that a clone URL stands for on the forge with this API. */
    Optional<RepoName> repoOf(URI cloneUrl, URI apiUrl);

    /** Whether a repository can have this path. */
    boolean accepts(RepoName repo);

    /** Whether a push that changes this file needs {@link TokenPermissions#PUSH_WORKFLOWS}. */
    default boolean needsWorkflowPermission(String path) {
        return false;
    }

    /** @param message the reason that the server gave for the ref, and all else that it printed */
    default PushRejection classifyPushRejection(String message) {
        return PushRejection.FINAL;
    }

    /** Returns empty if this kind has no apps that mint tokens. */
    default Optional<AppTokens.Factory> apps() {
        return Optional.empty();
    }

    /** Whether a credential may make only so many requests in an hour. */
    default boolean hasRateLimits() {
        return false;
    }

    /** @param owner names {@link RepoName#allOf all repositories} of an owner */
    RepoDirectory directory(ForgeHttpClient http, ForgeRef owner, CredentialSession session);

    /** Returns the address of the forge's pages, below which its OAuth endpoints are. */
    String webUrl(URI apiUrl);

    /** The OAuth scopes that {@link #user} needs. */
    List<String> signInScopes();

    /** @param all names {@link RepoName#allOf all repositories} of any owner */
    ForgeUser user(ForgeHttpClient http, ForgeRef all, Credential credential);

    Forge forge(ForgeHttpClient http, ForgeRef ref, Credential credential);

    IssueTracker issueTracker(ForgeHttpClient http, ForgeRef ref, CredentialSession session);
}
