package dev.postern.archive.console.access;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The forge's OAuth application.
 *
 * @param consoleUrl the console's public address, without a trailing slash
 * @param webUrl where browsers reach the forge; null if that follows from {@code apiUrl}
 */
public record SignInSettings(
        URI consoleUrl,
        URI apiUrl,
        @Nullable URI webUrl,
        String clientId,
        String clientSecret,
        int sessionMinutes,
        NetworkSettings network) {

    /** Returns null unless the chart has passed an application. */
    public static @Nullable SignInSettings in(Map<String, String> variables) {
        String settings = variables.get("CONSOLE_SIGN_IN");
        return settings == null
                ? null
                : Json.MAPPER.convertValue(
                        ((ObjectNode) Json.parseTree(settings))
                                .put(
                                        "clientSecret",
                                        Text.trimSecret(requireNonNull(variables.get("CONSOLE_CLIENT_SECRET")))),
                        SignInSettings.class);
    }

    @Override
    public String toString() {
        return clientId + " at " + apiUrl;
    }
}
