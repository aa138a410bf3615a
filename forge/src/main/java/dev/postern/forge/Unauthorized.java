package dev.postern.forge;

import dev.postern.protocol.RunFailure;

/** The server did not accept the credential, which may only have expired. */
public final class Unauthorized extends RunFailure {
    Unauthorized(String reason) {
        super(reason);
    }
}
