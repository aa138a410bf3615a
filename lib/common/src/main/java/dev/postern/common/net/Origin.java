package dev.postern.common.net;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Locale;

/** A URL's scheme, host and port. A credential for one origin is never sent to another. */
public record Origin(String scheme, String host, int port) {
    public static Origin of(URI url) {
        String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
        int defaultPort = scheme.equals("https") ? 443 : 80;
        return new Origin(
                scheme,
                requireNonNullElse(url.getHost(), "").toLowerCase(Locale.ROOT),
                url.getPort() < 0 ? defaultPort : url.getPort());
    }

    @Override
    public String toString() {
        return scheme + "://" + host + ":" + port;
    }
}
