package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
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

    /** Maven and Gradle ignore the variable, so they get it in their own files, unless the Station supplies those. */
    public static void writeForBuildTools(Map<String, String> variables) throws IOException {
        Optional<NetworkSettings> network = parse(variables);
        if (network.isEmpty() || network.get().noProxy().contains("*") || !variables.containsKey("HOME")) {
            return;
        }
        Path home = Path.of(variables.get("HOME"));
        Path gradleHome = Optional.ofNullable(variables.get("GRADLE_USER_HOME"))
                .map(Path::of)
                .orElse(home.resolve(".gradle"));
        writeIfAbsent(home.resolve(".m2/settings.xml"), mavenSettings(network.get()));
        writeIfAbsent(gradleHome.resolve("gradle.properties"), gradleProperties(network.get()));
    }

    /** Empty without a proxy, and for one that Postern cannot use, such as SOCKS, which the agent's tools may. */
    private static Optional<NetworkSettings> parse(Map<String, String> variables) {
        try {
            return Optional.of(NetworkSettings.of(variables, "")).filter(network -> network.httpsProxy() != null);
        } catch (RunFailure _) {
            return Optional.empty();
        }
    }

    private static String mavenSettings(NetworkSettings network) {
        Map<String, String> fields = fields(network, List.of("host", "port", "nonProxyHosts", "username", "password"));
        return fields.entrySet().stream()
                .map(field -> "<%1$s>%2$s</%1$s>"
                        .formatted(
                                field.getKey(),
                                field.getValue()
                                        .replace("&", "&amp;")
                                        .replace("<", "&lt;")
                                        .replace(">", "&gt;")))
                .collect(Collectors.joining(
                        "",
                        "<settings><proxies><proxy><id>postern</id><protocol>https</protocol>",
                        "</proxy></proxies></settings>\n"));
    }

    private static String gradleProperties(NetworkSettings network) throws IOException {
        Properties properties = new Properties();
        // Java reads the hosts without a proxy from the property for http, whatever the protocol.
        fields(
                        network,
                        List.of(
                                "https.proxyHost",
                                "https.proxyPort",
                                "http.nonProxyHosts",
                                "https.proxyUser",
                                "https.proxyPassword"))
                .forEach((name, value) -> properties.setProperty("systemProp." + name, value));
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
