package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the agent's tools use the proxy in {@code HTTPS_PROXY}. */
public final class ProxySettings {
    private ProxySettings() {}

    /** Returns the proxy variables that lack a scheme, with one. Claude Code would refuse to start. */
    static Map<String, String> withSchemes(Map<String, String> variables) {
        return variables.entrySet().stream()
                .filter(variable -> variable.getKey().matches("(?i)https?_proxy")
                        && variable.getValue().matches("[^/]+/?"))
                .collect(Collectors.toMap(Map.Entry::getKey, variable -> "http://" + variable.getValue()));
    }

    static List<String> secretsIn(Map<String, String> variables) {
        return parse(variables).map(NetworkSettings::proxySecrets).orElse(List.of());
    }

    /** The gateway is on the loopback interface, which a company's proxy could not reach. */
    public static AgentEnvironment exemptingLoopback(AgentEnvironment environment) {
        Map<String, String> variables = environment.variables();
        if (variables.keySet().stream().noneMatch(name -> name.matches("(?i)(https?|all)_proxy"))) {
            return environment;
        }
        String exempt = variables.getOrDefault("no_proxy", variables.getOrDefault("NO_PROXY", ""));
        // Most tools take * only as the whole value.
        String withLoopback = exempt.isEmpty() ? "127.0.0.1" : exempt.strip().equals("*") ? "*" : exempt + ",127.0.0.1";
        return environment.with(Map.of("no_proxy", withLoopback, "NO_PROXY", withLoopback));
    }

    /**
     * Replaces any other proxy with the gateway's, which uses that one in turn.
     *
     * @param proxy null for a run that may reach no host
     */
    public static AgentEnvironment onlyThrough(@Nullable URI proxy, AgentEnvironment environment) throws IOException {
        Map<String, String> variables = new HashMap<>(environment.variables());
        variables.keySet().removeIf(name -> name.matches("(?i)(https?|all|no)_proxy"));
        if (proxy != null) {
            Stream.of("http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY")
                    .forEach(name -> variables.put(name, proxy.toString()));
            String local = String.join(",", localNames(variables.get("HOSTNAME")));
            Stream.of("no_proxy", "NO_PROXY").forEach(name -> variables.put(name, local));
            variables.putIfAbsent("NODE_USE_ENV_PROXY", "1");
        }
        return new AgentEnvironment(variables, environment.secretValues());
    }

    /** A Station's {@code hostAliases} can give a sidecar a name on the loopback interface. */
    private static List<String> localNames(@Nullable String hostname) throws IOException {
        Path hosts = Path.of("/etc/hosts");
        Stream<String> aliases = (Files.isReadable(hosts) ? Files.readAllLines(hosts, ISO_8859_1) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("127."))
                        .flatMap(line ->
                                Stream.of(line.replaceFirst("#.*", "").strip().split("\\s+")));
        return Stream.of(Stream.of("localhost", "127.0.0.1", "0.0.0.0"), aliases, Stream.ofNullable(hostname))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    /** Empty without a proxy, and for one that Postern cannot use, such as SOCKS, which the agent's tools may. */
    static Optional<NetworkSettings> parse(Map<String, String> variables) {
        try {
            return Optional.of(NetworkSettings.of(variables, "")).filter(network -> network.httpsProxy() != null);
        } catch (RunFailure _) {
            return Optional.empty();
        }
    }
}
