package dev.postern.protocol.remote;

import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A repository on a git server, and where its credential comes from.
 *
 * @param name the repository's path on its forge, which a broker or an App needs; null if the URL names no owner
 * @param credential null for anonymous access
 */
public record Remote(
        URI url, @Nullable RepoName name, @Nullable CredentialSource credential) {

    /** The key of {@code agent-secrets} that holds the credential. It is empty for a broker and for anonymous access. */
    public Optional<String> secretKey() {
        return switch (credential) {
            case CredentialSource.Token token -> Optional.of(token.key());
            case CredentialSource.App app -> Optional.of(app.key());
            case CredentialSource.Broker _ -> Optional.empty();
            case null -> Optional.empty();
        };
    }
}
