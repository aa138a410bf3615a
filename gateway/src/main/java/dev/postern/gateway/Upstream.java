package dev.postern.gateway;

import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.net.Urls;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Text;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.ModelApi;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The one server that calls go to, and the key for it. */
final class Upstream {
    /** As long as the providers let a call take that does not stream. */
    private static final Duration SILENCE = Duration.ofMinutes(10);

    private final GatewayPlan plan;
    /** The Station's variables, which give way to the recipe's. */
    private final Map<String, String> stations;

    private final Path secrets;
    private final ProxyAndTrust proxyAndTrust;
    private final URI base;
    private final String login;
    private @Nullable Credentials current;
    private @Nullable FileTime readAt;

    /** @param secrets every value in the headers that the agent must not be shown */
    record Credentials(Map<String, String> headers, List<String> secrets) {}

    Upstream(GatewayPlan plan, GatewayMessage.Hello hello, Map<String, String> environment, Path secrets)
            throws RunFailure, IOException {
        this.plan = plan;
        this.stations = new HashMap<>(hello.variables());
        // These are the Station's env, which comes before its envFrom and its image.
        stations.putAll(environment);
        stations.keySet().retainAll(plan.api().variables());
        this.secrets = secrets;
        this.proxyAndTrust = new ProxyAndTrust(hello.network());
        Map<String, String> variables = variables();
        this.base = base(
                variables.getOrDefault(plan.api().baseUrlVariable(), plan.api().defaultBaseUrl()));
        this.login =
                loginIn(variables).orElseThrow(() -> RunFailure.missingKey(String.join(" or ", plan.defaultKeys())));
        credentials();
    }

    String login() {
        return login;
    }

    Origin origin() {
        return Origin.of(base);
    }

    HttpURLConnection post(String target, long bytes) throws IOException {
        return proxyAndTrust.post(URI.create(base + target), bytes, SILENCE);
    }

    /** Read again when the kubelet has swapped the folder's files, so that a key which is rotated in mid-run takes effect. */
    synchronized Credentials credentials() throws RunFailure, IOException {
        FileTime changed = Files.getLastModifiedTime(secrets);
        if (current == null || !changed.equals(readAt)) {
            current = readCredentials();
            readAt = changed;
        }
        return current;
    }

    private Credentials readCredentials() throws RunFailure, IOException {
        Map<String, String> variables = variables();
        String headersVariable = plan.api().headersVariable();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(HeaderLines.parse(headersVariable, variables.getOrDefault(headersVariable, "")));
        List<String> hidden = new ArrayList<>();
        headers.values().forEach(value -> HeaderLines.tokenIn(value).ifPresent(hidden::add));
        for (String name : plan.api().keyVariables()) {
            String key = variables.get(name);
            if (key != null && (name.equals(login) || !name.equals(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE))) {
                if (!key.matches("[!-~]+")) {
                    throw new RunFailure("the value of " + name + " is not a key: it must be one word, in ASCII");
                }
                hidden.add(key);
                if (name.equals("ANTHROPIC_API_KEY")) {
                    headers.putIfAbsent("x-api-key", key);
                } else if (plan.api() == ModelApi.GEMINI) {
                    headers.putIfAbsent("x-goog-api-key", key);
                } else {
                    headers.putIfAbsent("Authorization", "Bearer " + key);
                }
            }
        }
        return new Credentials(headers, hidden);
    }

    private Map<String, String> variables() throws RunFailure, IOException {
        Map<String, String> variables = new HashMap<>(stations);
        variables.putAll(plan.values());
        for (Map.Entry<String, String> mapping : plan.mapped().entrySet()) {
            variables.put(
                    mapping.getKey(),
                    read(mapping.getValue()).orElseThrow(() -> RunFailure.missingKey(mapping.getValue())));
        }
        variables.replaceAll((_, value) -> Text.trimSecret(value).strip());
        variables.values().removeIf(String::isEmpty);
        // A recipe or Station that brings its own login must not be billed on the shared one.
        if (loginIn(variables).isEmpty()) {
            for (String key : plan.defaultKeys()) {
                read(key).filter(value -> !value.isEmpty()).ifPresent(value -> variables.put(key, value));
            }
        }
        return variables;
    }

    private Optional<String> loginIn(Map<String, String> variables) {
        return plan.api().keyVariables().stream().filter(variables::containsKey).findFirst();
    }

    private Optional<String> read(String key) throws IOException {
        return SecretReader.mountedAt(secrets).readTrimmed(key);
    }

    /** Anthropic's paths start with the version, which some of its clients take as part of the base. */
    private URI base(String text) throws RunFailure {
        return Urls.base(
                plan.api().baseUrlVariable(),
                plan.api() == ModelApi.ANTHROPIC ? text.replaceFirst("/v1/*$", "") : text);
    }
}
