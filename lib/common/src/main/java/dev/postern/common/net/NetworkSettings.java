package dev.postern.common.net;

import dev.postern.common.RunFailure;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chart's proxy and certificate settings for outgoing connections.
 *
 * @param caBundle PEM certificates to trust besides the usual ones; may be empty
 * @param httpsProxy null for none
 * @param noProxy hosts that are reached directly, each with its subdomains
 */
public record NetworkSettings(String caBundle, @Nullable URI httpsProxy, List<String> noProxy) {
    public static final NetworkSettings DIRECT = new NetworkSettings("", null, List.of());

    /** Takes the proxy from {@code HTTPS_PROXY} and {@code NO_PROXY}. */
    public static NetworkSettings of(Map<String, String> variables, String caBundle) throws RunFailure {
        String proxy = variables.getOrDefault("HTTPS_PROXY", variables.getOrDefault("https_proxy", ""));
        String exempt = variables.getOrDefault("NO_PROXY", variables.getOrDefault("no_proxy", ""));
        return new NetworkSettings(
                caBundle,
                proxy.isEmpty() ? null : Urls.http("HTTPS_PROXY", proxy),
                Stream.of(exempt.split("[,\\s]+"))
                        .filter(host -> !host.isEmpty())
                        .toList());
    }
}
