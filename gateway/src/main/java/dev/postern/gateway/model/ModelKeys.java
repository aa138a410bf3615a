package dev.postern.gateway.model;

import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.net.Urls;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Text;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.ModelApi;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The model's keys, and the address that they are sent to. They come from the recipe, or else from the Station, or else
 * from the default keys of {@code agent-secrets}.
 */
public final class ModelKeys {
    private final GatewayPlan plan;
    private final Provider provider;
    private final Map<String, String> stationVariables;
    private final Path secretsFolder;
    private final URI baseUrl;
    private final String keyVariable;

    private @Nullable Credentials current;
    private @Nullable FileTime readAt;

    /** @param secrets every value in the headers that the agent must not see */
    record Credentials(Map<String, String> headers, List<String> secrets) {}

    private ModelKeys(GatewayPlan plan, Map<String, String> stationVariables, Path secretsFolder)
            throws RunFailure, IOException {
        ModelApi api = plan.api();
        this.plan = plan;
        this.provider = Provider.of(api);
        this.stationVariables = new HashMap<>(stationVariables);
        this.stationVariables.keySet().retainAll(api.variables());
        this.secretsFolder = secretsFolder;
        Map<String, String> variables = readVariables();
        this.baseUrl = Urls.base(
                api.baseUrlVariable(),
                provider.normalizeBaseUrl(variables.getOrDefault(api.baseUrlVariable(), api.defaultBaseUrl())));
        this.keyVariable = keyVariableIn(variables)
                .orElseThrow(() -> RunFailure.missingKey(String.join(" or ", plan.defaultKeys())));
    }

    /** Fails if a key is missing or malformed, so that the agent does not start. */
    public static ModelKeys load(GatewayPlan plan, Map<String, String> stationVariables, Path secretsFolder)
            throws RunFailure, IOException {
        ModelKeys keys = new ModelKeys(plan, stationVariables, secretsFolder);
        keys.credentials();
        return keys;
    }

    URI baseUrl() {
        return baseUrl;
    }

    String keyVariable() {
        return keyVariable;
    }

    /** Reads the keys again when the kubelet has swapped the folder's files, so that a key can be rotated during a run. */
    synchronized Credentials credentials() throws RunFailure, IOException {
        FileTime changed = Files.getLastModifiedTime(secretsFolder);
        if (current == null || !changed.equals(readAt)) {
            current = readCredentials();
            readAt = changed;
        }
        return current;
    }

    private Credentials readCredentials() throws RunFailure, IOException {
        Map<String, String> variables = readVariables();
        String headersVariable = plan.api().headersVariable();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(HeaderLines.parse(headersVariable, variables.getOrDefault(headersVariable, "")));
        List<String> secrets = new ArrayList<>();
        headers.values().forEach(value -> HeaderLines.tokenIn(value).ifPresent(secrets::add));
        for (String name : plan.api().keyVariables()) {
            String key = variables.get(name);
            // A subscription's token is sent only if there is no other key.
            if (key != null && (name.equals(keyVariable) || !name.equals(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE))) {
                if (!key.matches("[!-~]+")) {
                    throw new RunFailure(
                            "the value of " + name + " is not a key: it must be ASCII, without spaces or line breaks");
                }
                secrets.add(key);
                Map.Entry<String, String> header = provider.keyHeader(name, key);
                headers.putIfAbsent(header.getKey(), header.getValue());
            }
        }
        return new Credentials(headers, secrets);
    }

    private Map<String, String> readVariables() throws RunFailure, IOException {
        SecretReader secrets = SecretReader.mountedAt(secretsFolder);
        Map<String, String> variables = new HashMap<>(stationVariables);
        variables.putAll(plan.values());
        for (Map.Entry<String, String> mapping : plan.mapped().entrySet()) {
            variables.put(
                    mapping.getKey(),
                    secrets.readTrimmed(mapping.getValue())
                            .orElseThrow(() -> RunFailure.missingKey(mapping.getValue())));
        }
        variables.replaceAll((_, value) -> Text.trimSecret(value).strip());
        variables.values().removeIf(String::isEmpty);
        // A recipe or a Station that brings its own key must not be billed on the default one.
        if (keyVariableIn(variables).isEmpty()) {
            for (String key : plan.defaultKeys()) {
                secrets.readTrimmed(key)
                        .filter(value -> !value.isEmpty())
                        .ifPresent(value -> variables.put(key, value));
            }
        }
        return variables;
    }

    private Optional<String> keyVariableIn(Map<String, String> variables) {
        return plan.api().keyVariables().stream().filter(variables::containsKey).findFirst();
    }
}
