package dev.postern.forge.http;

/** The forge answered 404 for the repository itself. The message already says which settings to check. */
public final class RepositoryNotFound extends Denied {
    public RepositoryNotFound(String explanation) {
        super(explanation);
    }
}
