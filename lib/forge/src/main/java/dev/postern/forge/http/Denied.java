package dev.postern.forge.http;

import dev.postern.common.RunFailure;

/** The server answered 403 or 404. A forge does not always tell what is forbidden from what is missing. */
public sealed class Denied extends RunFailure permits RepositoryNotFound {
    public Denied(String reason) {
        super(reason);
    }
}
