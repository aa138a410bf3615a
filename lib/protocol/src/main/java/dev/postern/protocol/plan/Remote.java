package dev.postern.protocol.plan;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A repository on a git server, and the way into it.
 *
 * @param name what a broker is asked for; null if the URL names no owner
 * @param credential null for anonymous access
 */
public record Remote(
        URI url, @Nullable RepoName name, @Nullable CredentialSource credential) {}
