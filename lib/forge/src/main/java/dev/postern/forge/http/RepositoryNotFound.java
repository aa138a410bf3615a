package dev.postern.forge.http;

import dev.postern.common.RunFailure;

/** The forge answered 404 for the repository itself. The message already says which settings to check. */
public final class RepositoryNotFound extends RunFailure {
    public RepositoryNotFound(String explanation) {
        super(explanation);
    }
}
