package dev.postern.e2e.release;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each {@code sh} block of the tutorial, in one shell. A {@code text} block after it shows lines that it must print, in
 * which {@code …} stands for any text. A block must fail if, and only if, those lines show an error.
 */
@Extended
class TutorialIT {
    private static final Pattern STEP =
            Pattern.compile("(?ms)^```sh\n(?<commands>.*?)^```\n(\n```text\n(?<output>.*?)^```$)?");

    private static final Pattern ERROR = Pattern.compile("(?m)^(error:|✗)");
    private static final String END_OF_STEP = "=== end of step ===";

    private record Step(String commands, String output) {
        String script() {
            if (commands.startsWith("# In a second terminal")) {
                return "(cd \"$ROOT\"\n" + commands + ")";
            }
            return ERROR.matcher(output).find()
                    ? "if {\n" + commands + "}; then echo 'This should fail.'; exit 1; fi"
                    : commands;
        }
    }

    @Test
    void eachCommandPrintsWhatThePageShows(@TempDir Path folder) throws IOException {
        List<Step> steps = STEP.matcher(Files.readString(Path.of("docs/tutorial.md")))
                .results()
                .map(step -> new Step(step.group("commands"), requireNonNullElse(step.group("output"), "")))
                .toList();
        Path script = Files.writeString(
                folder.resolve("tutorial.sh"),
                steps.stream()
                        .map(step -> step.script() + "\necho '" + END_OF_STEP + "'\n")
                        .collect(joining()));

        Cluster.stationImage("node");
        String[] printed = Cluster.sh(
                        "dev/tutorial/prepare; ROOT=$PWD TMPDIR=%s timeout 30m bash -eu %s".formatted(folder, script))
                .split(END_OF_STEP);

        assertThat(steps).isNotEmpty().hasSameSizeAs(printed);
        for (int i = 0; i < steps.size(); i++) {
            assertThat(printed[i].replaceAll(" +", " "))
                    .as(steps.get(i).commands())
                    .containsPattern(linesInOrder(steps.get(i).output()));
        }
    }

    private static String linesInOrder(String shown) {
        return Stream.of(shown.replaceAll(" +", " ").split("[…\n]"))
                .map(Pattern::quote)
                .collect(joining(".*", "(?s)", ""))
                .replace("\\Q\\E.*", "");
    }
}
