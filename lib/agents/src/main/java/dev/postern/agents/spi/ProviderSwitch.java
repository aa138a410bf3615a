package dev.postern.agents.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable that makes a CLI bypass the gateway, for a provider that signs requests or wants a client certificate.
 *
 * @param neededVariables those of the {@linkplain ModelApi#variables() gateway's variables} that the CLI then needs itself
 */
public record ProviderSwitch(String variable, List<String> neededVariables, ProviderHosts hosts) {
    /** Whether the value is one of the usual spellings of true. */
    public static boolean isOn(@Nullable String value) {
        return value != null && value.strip().matches("(?i)1|true|yes|on");
    }
}
