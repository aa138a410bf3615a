package dev.postern.forge;

import dev.postern.protocol.RunFailure;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** A failure that may pass. */
public final class TransientFailure extends RunFailure {
    private final Duration pause;

    /** @param pause the least that the server asks us to wait */
    public TransientFailure(String reason, Duration pause) {
        super(reason);
        this.pause = pause;
    }

    /** For a connection that failed. A certificate that is not trusted now will not be trusted later. */
    public static RunFailure unlessUntrusted(String what, Throwable cause) {
        boolean untrusted = Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
                .anyMatch(CertificateException.class::isInstance);
        RunFailure failure = new RunFailure(what, cause);
        return untrusted
                ? new RunFailure(
                        what
                                + ": the server's certificate is not trusted, so put its CA in the chart's network.caBundle",
                        cause)
                : new TransientFailure(failure.reason(), Duration.ZERO);
    }

    public Duration pause() {
        return pause;
    }
}
