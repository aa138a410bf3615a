package dev.postern.forge.http;

import dev.postern.common.RunFailure;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** A failure that a retry may overcome. */
public final class TransientFailure extends RunFailure {
    private final Duration retryAfter;
    private final boolean unreachable;

    /** @param retryAfter how long the server asks the client to wait */
    public TransientFailure(String reason, Duration retryAfter) {
        this(reason, retryAfter, false);
    }

    private TransientFailure(String reason, Duration retryAfter, boolean unreachable) {
        super(reason);
        this.retryAfter = retryAfter;
        this.unreachable = unreachable;
    }

    /** Classifies a failed connection. It is transient, unless the certificate is not trusted. */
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

    /** Whether the server's name could not be resolved, or the connection was refused. */
    public boolean unreachable() {
        return unreachable;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
