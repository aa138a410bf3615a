package dev.postern.cli.chart;

import static java.util.Map.entry;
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
    private static final String VERSION = read("Chart.yaml").path("appVersion").asText();

    private Chart() {}

    public static ObjectNode read(String file) {
        try (InputStream in = requireNonNull(Chart.class.getResourceAsStream("/chart/" + file))) {
            return Json.MAPPER.valueToTree(new org.yaml.snakeyaml.Yaml().<Object>load(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String version() {
        return VERSION;
    }

    /** Returns the operator's settings in an installation that overrides none of the chart's values. */
    public static OperatorConfig defaults() {
        JsonNode values = read("values.yaml");
        Map<String, Object> costs =
                Map.of("maxCostUsd", values.at("/run/budget/maxCostUsd"), "prices", values.at("/run/prices"));
        Map<String, Object> pods = Map.ofEntries(
                entry("image", values.at("/image/registry").asText() + "/postern-agent:" + version()),
                entry("imagePullPolicy", values.at("/image/pullPolicy")),
                entry("imagePullSecrets", List.of()),
                entry("resources", values.at("/run/resources")),
                entry("network", NetworkSettings.DIRECT),
                entry("costs", costs),
                entry("egress", new PodSettings.Egress(List.of(), false, null, List.of())),
                entry("placement", new PodSettings.Placement(null, false)));
        return OperatorConfig.parse(Json.write(Map.ofEntries(
                entry("release", "postern"),
                entry("rateLimits", values.withObject("/githubRateLimits").remove(List.of("enabled"))),
                entry("defaultStation", values.withObject("/defaultStation").remove(List.of("enabled"))),
                entry("pods", pods))));
    }
}
