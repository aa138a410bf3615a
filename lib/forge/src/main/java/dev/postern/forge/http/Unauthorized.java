package dev.postern.forge.http;

import dev.postern.common.RunFailure;

/** The server did not accept the credential, which may only have expired. */
public final class Unauthorized extends RunFailure {
    public Unauthorized(String reason) {
        super(reason);
    }
}
