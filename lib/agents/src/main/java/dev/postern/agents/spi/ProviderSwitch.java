package dev.postern.agents.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable that makes a CLI bypass the gateway, for a provider that signs requests or wants a client certificate.
 *
 * @param neededVariables those of the {@linkplain ModelApi#variables() gateway's variables} that the CLI then needs itself
 */
public record ProviderSwitch(String variable, List<String> neededVariables, ProviderHosts hosts) {
    /** The variables with which a CLI signs in to a cloud. */
    public static final List<String> CLOUD_CREDENTIALS = List.of(
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
            "AWS_BEARER_TOKEN_BEDROCK",
            "AZURE_CLIENT_SECRET",
            "ANTHROPIC_FOUNDRY_API_KEY",
            "ANTHROPIC_FOUNDRY_AUTH_TOKEN",
            "GOOGLE_APPLICATION_CREDENTIALS",
            "AWS_SHARED_CREDENTIALS_FILE",
            "AWS_WEB_IDENTITY_TOKEN_FILE",
            "CLAUDE_CODE_CLIENT_KEY",
            "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE");

    /** Whether the value is one of the usual spellings of true. */
    public static boolean isOn(@Nullable String value) {
        return value != null && value.strip().matches("(?i)1|true|yes|on");
    }
}
