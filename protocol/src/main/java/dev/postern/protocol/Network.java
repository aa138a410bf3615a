package dev.postern.protocol;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the chart says that servers are reached.
 *
 * @param caBundle PEM certificates to trust besides the usual ones; may be empty
 * @param httpsProxy null for none
 * @param noProxy hosts that are reached directly, each with its subdomains
 */
public record Network(String caBundle, @Nullable URI httpsProxy, List<String> noProxy) {
    public static final Network DIRECT = new Network("", null, List.of());
}
