package dev.postern.agents;

import dev.postern.protocol.plan.ModelApi;
import dev.postern.protocol.plan.ModelCli;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A variable that sends a CLI past the gateway, to a provider that signs requests or wants a client certificate.
 *
 * @param uses those of the {@linkplain ModelApi#variables() gateway's variables} that the CLI then needs itself
 */
public record ProviderSwitch(String variable, List<String> uses) {
    private static final String CLIENT_CERTIFICATE = "CLAUDE_CODE_CLIENT_CERT";
    private static final String GEMINI_ON_VERTEX = "GOOGLE_GENAI_USE_VERTEXAI";
    private static final List<String> CLAUDE_CLOUDS =
            List.of("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD");

    /** The switch that is on for this CLI, if any. */
    public static Optional<ProviderSwitch> find(ModelCli.Kind cli, Map<String, String> variables) {
        return switch (cli) {
            case CLAUDE -> claudeCloud(variables).or(() -> clientCertificate(variables));
            case GEMINI ->
                isOn(variables.get(GEMINI_ON_VERTEX))
                        ? Optional.of(new ProviderSwitch(
                                GEMINI_ON_VERTEX, List.of("GOOGLE_API_KEY", ModelApi.GEMINI.headersVariable())))
                        : Optional.empty();
            case CODEX, OPENCODE -> Optional.empty();
        };
    }

    /** The values that Claude Code takes for true. */
    public static boolean isOn(@Nullable String value) {
        return value != null && value.strip().matches("(?i)1|true|yes|on");
    }

    /** A cloud has credentials of its own, unless a proxy in front of it signs the requests and takes a key instead. */
    private static Optional<ProviderSwitch> claudeCloud(Map<String, String> variables) {
        return CLAUDE_CLOUDS.stream()
                .filter(cloud -> isOn(variables.get("CLAUDE_CODE_USE_" + cloud)))
                .findFirst()
                .map(cloud -> new ProviderSwitch(
                        "CLAUDE_CODE_USE_" + cloud,
                        isOn(variables.get("CLAUDE_CODE_SKIP_" + cloud + "_AUTH"))
                                ? ModelApi.ANTHROPIC.variables()
                                : List.of(ModelApi.ANTHROPIC.headersVariable())));
    }

    private static Optional<ProviderSwitch> clientCertificate(Map<String, String> variables) {
        return variables.getOrDefault(CLIENT_CERTIFICATE, "").isEmpty()
                ? Optional.empty()
                : Optional.of(new ProviderSwitch(CLIENT_CERTIFICATE, ModelApi.ANTHROPIC.variables()));
    }
}
