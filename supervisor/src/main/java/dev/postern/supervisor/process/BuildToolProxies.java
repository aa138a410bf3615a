package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives Maven and Gradle the proxy in {@code HTTPS_PROXY}, since they ignore that variable. */
public final class BuildToolProxies {
    private BuildToolProxies() {}

    /**
     * Writes their settings files, unless the Station supplies those. Returns the environment with the gateway's proxy among their
     * JVM options too, which their wrappers read, and which apply beside any other settings file.
     *
     * @param isGateway whether the proxy is the gateway's, which carries plain HTTP too
     */
    public static AgentEnvironment configure(AgentEnvironment environment, boolean isGateway) throws IOException {
        Map<String, String> variables = environment.variables();
        NetworkSettings network = ProxySettings.parse(variables).orElse(null);
        if (network == null || network.noProxy().contains("*") || !variables.containsKey("HOME")) {
            return environment;
        }
        List<String> protocols = isGateway ? List.of("https", "http") : List.of("https");
        Path home = Path.of(variables.get("HOME"));
        Path gradleHome = Optional.ofNullable(variables.get("GRADLE_USER_HOME"))
                .map(Path::of)
                .orElse(home.resolve(".gradle"));
        // A folder that exists may be a cache that later runs share, whatever their network.
        if (!isGateway || Files.notExists(home.resolve(".m2"))) {
            writeIfAbsent(home.resolve(".m2/settings.xml"), mavenSettings(network, protocols));
        }
        if (!isGateway || Files.notExists(gradleHome)) {
            writeIfAbsent(
                    gradleHome.resolve("gradle.properties"), gradleProperties(systemProperties(network, protocols)));
        }
        // Java exempts the loopback interface by itself, and the gateway's proxy has no password.
        String options = systemProperties(network, protocols).entrySet().stream()
                .filter(property -> property.getKey().matches(".*\\.proxy(Host|Port)"))
                .map(property -> " -D" + property.getKey() + "=" + property.getValue())
                .collect(Collectors.joining());
        return !isGateway
                ? environment
                : environment.with(Map.of(
                        "MAVEN_OPTS",
                        (variables.getOrDefault("MAVEN_OPTS", "") + options
                                        + " -Daether.connector.http.useSystemProperties=true")
                                .strip(),
                        // An idle daemon would keep its locks, because it gives them up only when it is asked over UDP.
                        "GRADLE_OPTS",
                        "-Dorg.gradle.daemon=false " + variables.getOrDefault("GRADLE_OPTS", "") + options));
    }

    private static String mavenSettings(NetworkSettings network, List<String> protocols) {
        String fields =
                fields(network, List.of("host", "port", "nonProxyHosts", "username", "password")).entrySet().stream()
                        .map(field -> "<%1$s>%2$s</%1$s>"
                                .formatted(
                                        field.getKey(),
                                        field.getValue()
                                                .replace("&", "&amp;")
                                                .replace("<", "&lt;")
                                                .replace(">", "&gt;")))
                        .collect(Collectors.joining());
        return protocols.stream()
                .map(protocol ->
                        "<proxy><id>postern-%1$s</id><protocol>%1$s</protocol>%2$s</proxy>".formatted(protocol, fields))
                .collect(Collectors.joining("", "<settings><proxies>", "</proxies></settings>\n"));
    }

    /** Java reads the hosts without a proxy from the property for http, whatever the protocol. */
    private static Map<String, String> systemProperties(NetworkSettings network, List<String> protocols) {
        Map<String, String> properties = new TreeMap<>();
        protocols.forEach(protocol -> properties.putAll(fields(
                network,
                List.of(
                        protocol + ".proxyHost",
                        protocol + ".proxyPort",
                        "http.nonProxyHosts",
                        protocol + ".proxyUser",
                        protocol + ".proxyPassword"))));
        return properties;
    }

    private static String gradleProperties(Map<String, String> systemProperties) throws IOException {
        Properties properties = new Properties();
        systemProperties.forEach((name, value) -> properties.setProperty("systemProp." + name, value));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties.store(text, null);
        return text.toString(US_ASCII);
    }

    /** @param names a tool's names for the host, the port, the exempt hosts, the user and the password */
    private static Map<String, String> fields(NetworkSettings network, List<String> names) {
        Origin proxy = Origin.of(requireNonNull(network.httpsProxy()));
        String exempt = Stream.concat(Stream.of("localhost", "127.0.0.1"), network.noProxy().stream())
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .flatMap(domain -> Stream.of(domain, "*." + domain))
                .collect(Collectors.joining("|"));
        Map<String, String> fields = new TreeMap<>(
                Map.of(names.get(0), proxy.host(), names.get(1), Integer.toString(proxy.port()), names.get(2), exempt));
        network.proxyLogin()
                .ifPresent(login -> fields.putAll(
                        Map.of(names.get(3), login.getUserName(), names.get(4), new String(login.getPassword()))));
        return fields;
    }

    /** A Station may mount a read-only folder there, and then brings its own settings. */
    private static void writeIfAbsent(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        } catch (IOException _) {
            // The file exists, or cannot be written.
        }
    }
}
