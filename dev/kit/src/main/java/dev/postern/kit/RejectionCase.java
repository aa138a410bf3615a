package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * One invalid configuration from {@code rejections.yaml}. A patch that the entry omits is a {@code MissingNode}.
 *
 * @param problems every problem that validation must report, in order
 */
public record RejectionCase(List<Expected> problems, JsonNode recipe, JsonNode agent, JsonNode pod) {

    /** @param says a part of the problem's message */
    public record Expected(String reason, String says) {}

    public static List<RejectionCase> all() throws IOException {
        try (InputStream in = requireNonNull(RejectionCase.class.getResourceAsStream("/rejections.yaml"))) {
            return Yaml.parse(new String(in.readAllBytes(), UTF_8))
                    .valueStream()
                    .map(entry -> new RejectionCase(
                            Stream.concat(Stream.of(entry), entry.path("also").valueStream())
                                    .map(problem -> new Expected(
                                            problem.required("reason").asText(),
                                            problem.required("says").asText()))
                                    .toList(),
                            entry.path("recipe"),
                            entry.path("agent"),
                            entry.path("pod")))
                    .toList();
        }
    }

    /** The first problem's reason, which a status reports. */
    public String reason() {
        return problems.getFirst().reason();
    }

    public String says() {
        return problems.getFirst().says();
    }

    @Override
    public String toString() {
        return reason() + ": " + says();
    }
}
