package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** One entry of {@code refusals.yaml}. A patch that it leaves out is the missing node. */
public record RefusalCase(String reason, String says, JsonNode recipe, JsonNode agent, JsonNode pod) {
    public static List<RefusalCase> all() throws IOException {
        try (InputStream in = requireNonNull(RefusalCase.class.getResourceAsStream("/refusals.yaml"))) {
            return Yaml.parse(new String(in.readAllBytes(), UTF_8))
                    .valueStream()
                    .map(entry -> new RefusalCase(
                            entry.required("reason").asText(),
                            entry.required("says").asText(),
                            entry.path("recipe"),
                            entry.path("agent"),
                            entry.path("pod")))
                    .toList();
        }
    }

    @Override
    public String toString() {
        return reason + ": " + says;
    }
}
