package dev.postern.forge.http;

import dev.postern.common.RunFailure;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** A failure that may pass. */
public final class TransientFailure extends RunFailure {
    private final Duration retryAfter;
    private final boolean unreachable;

    /** @param pause the least that the server asks us to wait */
    public TransientFailure(String reason, Duration pause) {
        this(reason, pause, false);
    }

    private TransientFailure(String reason, Duration pause, boolean unreachable) {
        super(reason);
        this.retryAfter = pause;
        this.unreachable = unreachable;
    }

    /** For a connection that failed. A certificate that is not trusted now will not be trusted later. */
    public static RunFailure unlessUntrusted(String what, Throwable cause) {
        RunFailure failure = new RunFailure(what, cause);
        return isCausedBy(cause, CertificateException.class)
                ? new RunFailure(
                        what
                                + ": the server's certificate is not trusted, so put its CA in the chart's network.caBundle",
                        cause)
                : new TransientFailure(failure.explanation(), Duration.ZERO, isCausedBy(cause, ConnectException.class));
    }

    private static boolean isCausedBy(Throwable failure, Class<?> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    /** Whether the server's name is unknown, or nothing at its address took the connection. */
    public boolean unreachable() {
        return unreachable;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
