package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.supervisor.output.OutputLines;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the agent's output and its result. */
class SupervisorOutputTest extends SupervisorTestBase {
    @Test
    void watchedFilesComeBeforeTheLastEventAndNeverFromOutside() throws IOException {
        container.put("OF_STATION", "the-stations-own");
        output = new OutputPlan(
                OutputPlan.Format.STREAM_JSON,
                List.of(),
                false,
                Stream.of("app/ok", "app/near", "app/none", "app/large", "app/far", "app/via/log", "app/pipe", "app")
                        .map(path -> new OutputPlan.Watch("e", path))
                        .toList(),
                null);

        List<String> log =
                run("echo \"é $OF_STATION\" > ok; ln -s ok near; head -c 131073 /dev/zero > large; ln -s /etc/passwd far; ln -s ../.. via; mkfifo pipe; echo '*' > .git/info/exclude")
                        .log();

        assertThat(Event.all(String.join("\n", log), Event.File.class))
                .map(file ->
                        file.reason() == null ? file.content() : file.reason().value())
                .containsExactly(
                        "é ***\n",
                        "é ***\n",
                        "missing",
                        "too-large",
                        "unreadable",
                        "unreadable",
                        "unreadable",
                        "unreadable");
        assertThat(log.getLast()).contains("succeeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"n":1}   | 0 | "structured_output":{"n":1}
        {"n":"x"} | 1 | does not meet output.schema: $.n: string found, integer expected
        one       | 1 | is not JSON
        """)
    void theResultMustMeetTheSchema(String lastLine, int exitCode, String said) throws IOException {
        output = new OutputPlan(
                OutputPlan.Format.JSON, List.of(), false, List.of(), "{\"properties\":{\"n\":{\"type\":\"integer\"}}}");

        Result result = run("echo '{}'; echo '" + lastLine + "'; echo");

        assertThat(result.agentResult().exitCode()).isEqualTo(exitCode);
        assertThat(result.log().get(result.log().size() - 2))
                .startsWith("{\"type\":\"result\"")
                .contains(said);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " {\"kind\":\"lifecycle\"}",
                "{\"kind\":\"delivery\",\"kind\":\"x\"}",
                "{\"\\u006bind\":\"chunk\"} x",
                "x\r{\"kind\":\"delivery\"}"
            })
    void noSpellingOfOurEventsPassesAsOne(String line) throws IOException {
        container.put("LINE", line);

        assertThat(run("printf '%s\\n' \"$LINE\"").log().get(1)).isEqualTo(Json.write(line));
    }

    @Test
    void outputPassesThroughInBoundedMemoryButCannotImitateOurEvents() throws IOException {
        Result result = run("""
                echo '{"type":"own"}'; echo '{"kind":"delivery","status":"opened"}'; printf 'bad \\377\\n'
                head -c 100000000 /dev/zero | tr '\\0' x""");

        assertThat(result.exitCode()).isZero();
        assertThat(result.log().subList(1, 5))
                .containsExactly(
                        "{\"type\":\"own\"}",
                        Json.write("{\"kind\":\"delivery\",\"status\":\"opened\"}"),
                        "bad \uFFFD",
                        "x".repeat(OutputLines.MAX_LINE_BYTES + 1) + OutputLines.TRUNCATION_MARK);
    }

    @Test
    void aLogThatTheKubeletMayHaveRotatedEndsWithItsLastLinesAgain() throws IOException {
        List<String> log = run("yes $(printf %0999d 0) | head -n 10000; echo last words; exit 3")
                .log();

        assertThat(log.subList(
                        log.indexOf("[the last lines again, since the kubelet may have rotated this log]"), log.size()))
                .hasSizeLessThan(40)
                .contains("last words")
                .anyMatch(line -> line.contains("\"exitCode\":3"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"echo 'Title: Done' > $AGENT_SUMMARY | Title: Done", "ln -s /proc/self/status $AGENT_SUMMARY | ''"
            })
    void aCommandCanWriteASummaryButNotLinkToOne(String script, String summary) throws IOException {
        assertThat(run(script).agentResult().summary().strip()).isEqualTo(summary);
    }
}
