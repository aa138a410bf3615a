package dev.postern.common.net;

import dev.postern.common.RunFailure;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chart's proxy and certificate settings for outgoing connections.
 *
 * @param caBundle PEM certificates to trust besides the usual ones; may be empty
 * @param httpsProxy null for none; it may have a user name and a password
 * @param noProxy the entries of {@code NO_PROXY}
 */
public record NetworkSettings(String caBundle, @Nullable URI httpsProxy, List<String> noProxy) {
    public static final NetworkSettings DIRECT = new NetworkSettings("", null, List.of());

    /** Takes the proxy from {@code HTTPS_PROXY} and {@code NO_PROXY}. */
    public static NetworkSettings of(Map<String, String> variables, String caBundle) throws RunFailure {
        String proxy = variables.getOrDefault("HTTPS_PROXY", variables.getOrDefault("https_proxy", ""));
        String exempt = variables.getOrDefault("NO_PROXY", variables.getOrDefault("no_proxy", ""));
        return new NetworkSettings(
                caBundle,
                proxy.isEmpty() ? null : Urls.proxy("HTTPS_PROXY", proxy),
                Stream.of(exempt.split("[,\\s]+"))
                        .filter(host -> !host.isEmpty())
                        .toList());
    }

    /** The proxy's user name and password, decoded. */
    public Optional<PasswordAuthentication> proxyLogin() {
        return Optional.ofNullable(httpsProxy)
                .map(URI::getUserInfo)
                .map(login -> (login.contains(":") ? login : login + ":").split(":", 2))
                .map(parts -> new PasswordAuthentication(parts[0], parts[1].toCharArray()));
    }

    /** The proxy's password, as it is and as the URL spells it, for masking. */
    public List<String> proxySecrets() {
        return Optional.ofNullable(httpsProxy).stream()
                .flatMap(url -> Stream.of(url.getUserInfo(), url.getRawUserInfo()))
                .filter(login -> login != null && login.contains(":"))
                .map(login -> login.substring(login.indexOf(':') + 1))
                .distinct()
                .toList();
    }
}
