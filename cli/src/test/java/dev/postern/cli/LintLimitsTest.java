package dev.postern.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LintLimitsTest {
    private static final String HEAD = "apiVersion: agents.re-cinq.com/v1beta1\nmetadata: { name: x }\n";
    private static final String RECIPE = HEAD + "kind: AgentDefinition\nspec:\n  prompt: Go.\n  output:\n    schema:\n";

    /** Each line is a list that refers to the previous line ten times. */
    private static String tenfold(String indent, String list) {
        return indent + "a0: &a0 { kind: x }\n"
                + IntStream.range(1, 12)
                        .mapToObj(i -> indent + "a" + i + ": &a" + i + " "
                                + list.formatted(Collections.nCopies(10, "*a" + (i - 1))) + "\n")
                        .collect(joining());
    }

    static Stream<Arguments> reportsTheLimitAndContinuesWithTheNextFile() {
        String station = HEAD
                + "kind: Station\nspec:\n  agentDefRef: r\n  template:\n    spec:\n      containers:\n      - name: agent\n        ";
        return Stream.of(
                arguments(
                        station + "livenessProbe: { tcpSocket: { port: 5432543254 } }",
                        "a.yaml:10: Station/x: spec.template.spec.containers[0].livenessProbe.tcpSocket.port: the number 5432543254 does not fit"),
                arguments(station + "resources: { limits: { cpu: '1e999999999' } }", "limits.cpu: must be a quantity"),
                arguments(
                        RECIPE + "      $ref: '#/$defs/a'\n      $defs: { a: { allOf: [{ $ref: '#' }] } }",
                        "a.yaml:7: AgentDefinition/x: spec.output.schema: output.schema cannot be used: a $ref leads back"),
                arguments(
                        RECIPE + "      " + "{ not: ".repeat(110) + "{}" + "}".repeat(110),
                        "spec.output: is past the limit of 100 levels"),
                arguments(
                        RECIPE + "      '" + "{\"not\": ".repeat(110) + "{}" + "}".repeat(110) + "'",
                        "output.schema is past the limit of 100 levels"),
                arguments(RECIPE + tenfold("      ", "%s"), "past the limit of 1,000,000 keys and values"),
                arguments(
                        tenfold("", "{ kind: List, items: %s }") + "kind: List\nitems: [*a11]",
                        "past the limit of 1,000,000 keys and values"),
                arguments(RECIPE + "      not: &self { not: *self }", "past the limit of 200 levels"),
                arguments("&self { kind: List, items: [*self] }", "past the limit of 200 levels"),
                arguments(
                        RECIPE + "      title: &long " + "a".repeat(100_000) + "\n      enum: "
                                + Collections.nCopies(1000, "*long"),
                        "past the limit of 67,108,864 characters"),
                arguments("a".repeat(4 << 20), "a line is past the limit of 3 MiB"),
                arguments("[".repeat(100_000), "Nesting Depth exceeded max 200"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource
    void reportsTheLimitAndContinuesWithTheNextFile(String text, String expected, @TempDir Path folder)
            throws IOException {
        Files.writeString(folder.resolve("a.yaml"), text);
        Files.writeString(folder.resolve("b.yaml"), HEAD + "kind: Agent\nspec: {}");

        PluginResult result = PluginResult.of("lint", folder.toString());

        assertThat(result.exitCode()).isOne();
        assertThat(result.output())
                .contains(expected, "b.yaml:4: Agent/x: spec.stationRef: is required", "Problems: 2.");
    }

    @Test
    void aDirectoryIsReadInSpiteOfALinkThatFormsALoop(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("a.yaml"), HEAD + "kind: AgentDefinition\nspec: { prompt: Fix it. }");
        Files.createSymbolicLink(directory.resolve("loop"), directory);

        assertThat(PluginResult.of("lint", directory.toString()).output()).contains("Objects checked: 1.");
    }
}
