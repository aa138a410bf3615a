package dev.postern.init;

import dev.postern.common.net.NetworkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The chart's proxy and CA bundle, as environment variables for git and the agent's tools. */
final class NetworkVariables {
    private static final Path SYSTEM_AUTHORITIES = Path.of("/etc/ssl/certs/ca-certificates.crt");

    private NetworkVariables() {}

    /** @param stage the folder for the CA bundle, which the agent's container also mounts */
    static Map<String, String> of(NetworkSettings network, Path stage) throws IOException {
        Map<String, String> variables = new HashMap<>();
        if (network.httpsProxy() != null) {
            String proxy = network.httpsProxy().toString();
            String exempt = String.join(",", network.noProxy());
            variables.putAll(
                    Map.of("https_proxy", proxy, "HTTPS_PROXY", proxy, "no_proxy", exempt, "NO_PROXY", exempt));
        }
        if (!network.caBundle().isBlank()) {
            // Git's bundle replaces the system's, so it must include the system's certificates.
            String bundle = Files.writeString(
                            stage.resolve("ca.pem"),
                            Files.readString(SYSTEM_AUTHORITIES) + "\n" + network.caBundle() + "\n")
                    .toString();
            Stream.of("GIT_SSL_CAINFO", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE")
                    .forEach(name -> variables.put(name, bundle));
        }
        return variables;
    }
}
