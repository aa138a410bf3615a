package dev.postern.cli.chart;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.client.OperatorConfig;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.planner.run.PodSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Reads the files of the Helm chart that was built with the plugin. */
public final class Chart {
    private Chart() {}

    public static ObjectNode read(String file) {
        try (InputStream in = requireNonNull(Chart.class.getResourceAsStream("/chart/" + file))) {
            return Json.MAPPER.valueToTree(new org.yaml.snakeyaml.Yaml().<Object>load(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String version() {
        return read("Chart.yaml").path("appVersion").asText();
    }

    /** Returns the operator's settings in an installation that overrides none of the chart's values. */
    public static OperatorConfig defaults() {
        JsonNode values = read("values.yaml");
        return OperatorConfig.parse(Json.write(Map.of(
                "release",
                "postern",
                "rateLimits",
                values.withObject("/githubRateLimits").remove(List.of("enabled")),
                "defaultStation",
                values.withObject("/defaultStation").remove(List.of("enabled")),
                "pods",
                Map.of(
                        "image",
                        values.at("/image/registry").asText() + "/postern-agent:" + version(),
                        "imagePullPolicy",
                        values.at("/image/pullPolicy"),
                        "imagePullSecrets",
                        List.of(),
                        "resources",
                        values.at("/run/resources"),
                        "network",
                        NetworkSettings.DIRECT,
                        "costs",
                        Map.of("maxCostUsd", values.at("/run/budget/maxCostUsd"), "prices", values.at("/run/prices")),
                        "egress",
                        new PodSettings.Egress(List.of(), false, null, List.of()),
                        "placement",
                        new PodSettings.Placement(null, false)))));
    }
}
