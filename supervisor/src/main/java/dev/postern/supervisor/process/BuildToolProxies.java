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
        Map<String, String> properties = systemProperties(network, protocols);
        // A folder that exists may be a cache that later runs share, whatever their network.
        if (!isGateway || Files.notExists(home.resolve(".m2"))) {
            writeIfAbsent(home.resolve(".m2/settings.xml"), mavenSettings(network, protocols));
        }
        if (!isGateway || Files.notExists(gradleHome)) {
            writeIfAbsent(gradleHome.resolve("gradle.properties"), gradleProperties(properties));
        }
        return isGateway ? environment.with(jvmOptions(variables, properties)) : environment;
    }

    private static Map<String, String> jvmOptions(Map<String, String> variables, Map<String, String> systemProperties) {
        // Java exempts the loopback interface by itself, and the gateway's proxy has no password.
        String options = systemProperties.entrySet().stream()
                .filter(property -> property.getKey().matches(".*\\.proxy(Host|Port)"))
                .map(property -> " -D" + property.getKey() + "=" + property.getValue())
                .collect(Collectors.joining());
        String maven = variables.getOrDefault("MAVEN_OPTS", "") + options
                + " -Daether.connector.http.useSystemProperties=true";
        // An idle daemon would keep its locks, because it gives them up only when it is asked over UDP.
        String gradle = "-Dorg.gradle.daemon=false " + variables.getOrDefault("GRADLE_OPTS", "") + options;
        return Map.of("MAVEN_OPTS", maven.strip(), "GRADLE_OPTS", gradle);
    }

    private static String mavenSettings(NetworkSettings network, List<String> protocols) {
        Origin proxy = proxyOf(network);
        String fields = element("host", proxy.host())
                + element("port", Integer.toString(proxy.port()))
                + element("nonProxyHosts", nonProxyHosts(network))
                + network.proxyLogin()
                        .map(login -> element("username", login.getUserName())
                                + element("password", new String(login.getPassword())))
                        .orElse("");
        return protocols.stream()
                .map(protocol -> "<proxy>" + element("id", "postern-" + protocol) + element("protocol", protocol)
                        + fields + "</proxy>")
                .collect(Collectors.joining("", "<settings><proxies>", "</proxies></settings>\n"));
    }

    private static String element(String name, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return "<" + name + ">" + escaped + "</" + name + ">";
    }

    private static Map<String, String> systemProperties(NetworkSettings network, List<String> protocols) {
        Origin proxy = proxyOf(network);
        Map<String, String> properties = new TreeMap<>();
        // Java reads the hosts without a proxy from the property for http, whatever the protocol.
        properties.put("http.nonProxyHosts", nonProxyHosts(network));
        for (String protocol : protocols) {
            properties.put(protocol + ".proxyHost", proxy.host());
            properties.put(protocol + ".proxyPort", Integer.toString(proxy.port()));
            network.proxyLogin().ifPresent(login -> {
                properties.put(protocol + ".proxyUser", login.getUserName());
                properties.put(protocol + ".proxyPassword", new String(login.getPassword()));
            });
        }
        return properties;
    }

    private static String gradleProperties(Map<String, String> systemProperties) throws IOException {
        Properties properties = new Properties();
        systemProperties.forEach((name, value) -> properties.setProperty("systemProp." + name, value));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties.store(text, null);
        return text.toString(US_ASCII);
    }

    private static Origin proxyOf(NetworkSettings network) {
        return Origin.of(requireNonNull(network.httpsProxy()));
    }

    private static String nonProxyHosts(NetworkSettings network) {
        return Stream.concat(Stream.of("localhost", "127.0.0.1"), network.noProxy().stream())
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .flatMap(domain -> Stream.of(domain, "*." + domain))
                .collect(Collectors.joining("|"));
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
