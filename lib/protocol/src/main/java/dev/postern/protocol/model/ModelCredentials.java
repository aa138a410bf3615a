package dev.postern.protocol.model;

import dev.postern.common.RunFailure;
import dev.postern.common.net.BaseUrl;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The headers that carry a model's key, and the address that they are sent to. They come from the recipe, or else from
 * the Station, or else from the default keys of {@code agent-secrets}.
 *
 * @param keyVariable the variable that held the key
 * @param keyName the key of {@code agent-secrets} that the recipe maps to that variable, or else the variable
 * @param secrets every value in the headers that the agent must not see
 */
public record ModelCredentials(
        BaseUrl baseUrl, String keyVariable, String keyName, Map<String, String> headers, List<String> secrets) {
    /** Fails if a key is missing or malformed. */
    public static ModelCredentials read(ModelPlan plan, Map<String, String> stationVariables, SecretReader keys)
            throws RunFailure, IOException {
        ModelApi api = plan.api();
        Map<String, String> variables = variables(plan, stationVariables, keys);
        BaseUrl baseUrl = BaseUrl.parse(
                api.baseUrlVariable(),
                api.normalizeBaseUrl(variables.getOrDefault(api.baseUrlVariable(), api.defaultBaseUrl())));
        String keyVariable = keyVariableIn(api, variables)
                .orElseThrow(() -> RunFailure.missingKey(String.join(" or ", plan.defaultKeys())));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(HeaderLines.parse(api.headersVariable(), variables.getOrDefault(api.headersVariable(), "")));
        List<String> secrets = new ArrayList<>();
        headers.values().forEach(value -> HeaderLines.tokenIn(value).ifPresent(secrets::add));
        for (String name : api.keyVariables()) {
            String key = variables.get(name);
            // A subscription's token is sent only if there is no other key.
            if (key != null && (name.equals(keyVariable) || !name.equals(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE))) {
                if (!key.matches("[!-~]+")) {
                    throw new RunFailure(
                            "the value of " + name + " is not a key: it must be ASCII, without spaces or line breaks");
                }
                secrets.add(key);
                Map.Entry<String, String> header = api.keyHeader(name, key);
                headers.putIfAbsent(header.getKey(), header.getValue());
            }
        }
        return new ModelCredentials(
                baseUrl, keyVariable, plan.mapped().getOrDefault(keyVariable, keyVariable), headers, secrets);
    }

    private static Map<String, String> variables(
            ModelPlan plan, Map<String, String> stationVariables, SecretReader keys) throws RunFailure, IOException {
        Map<String, String> variables = new HashMap<>(stationVariables);
        variables.keySet().retainAll(plan.api().variables());
        variables.putAll(plan.values());
        for (Map.Entry<String, String> mapping : plan.mapped().entrySet()) {
            variables.put(
                    mapping.getKey(),
                    keys.readTrimmed(mapping.getValue()).orElseThrow(() -> RunFailure.missingKey(mapping.getValue())));
        }
        variables.replaceAll((_, value) -> Text.trimSecret(value).strip());
        variables.values().removeIf(String::isEmpty);
        // A recipe or a Station that brings its own key must not be billed on the default one.
        if (keyVariableIn(plan.api(), variables).isEmpty()) {
            for (String key : plan.defaultKeys()) {
                keys.readTrimmed(key).filter(value -> !value.isEmpty()).ifPresent(value -> variables.put(key, value));
            }
        }
        return variables;
    }

    private static Optional<String> keyVariableIn(ModelApi api, Map<String, String> variables) {
        return api.keyVariables().stream().filter(variables::containsKey).findFirst();
    }

    @Override
    public String toString() {
        return "ModelCredentials[" + keyVariable + "]";
    }
}
