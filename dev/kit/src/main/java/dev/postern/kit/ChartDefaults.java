package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** The chart's default values, for tests that plan a run without installing the chart. */
public final class ChartDefaults {
    private ChartDefaults() {}

    /** The limits, as the chart writes them into the operator's configuration. */
    public static JsonNode githubRateLimits() {
        try {
            return values().withObjectProperty("githubRateLimits").without("enabled");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode values() throws IOException {
        return Yaml.parse(Files.readString(ProjectFiles.path("charts/postern/values.yaml")));
    }

    /** The settings for run pods, as the chart writes them into the operator's configuration, but with only one price. */
    public static JsonNode podSettings() throws IOException {
        JsonNode values = values();
        return Yaml.parse("""
                image: postern-agent
                imagePullPolicy: IfNotPresent
                imagePullSecrets: [{ name: pull }]
                network: { caBundle: "", noProxy: [] }
                resources: %s
                egress: { allow: [], unrestricted: false, groups: { packages: [registry.example.com, "*.cdn.example.com"] }, privateCidrs: [] }
                costs: { maxCostUsd: %s, prices: { anthropic: { claude-sonnet-4-6: { input: 3, output: 15 } } } }
                placement: { platformChoosesUser: false }
                """.formatted(values.at("/run/resources"), values.at("/run/budget/maxCostUsd")));
    }
}
