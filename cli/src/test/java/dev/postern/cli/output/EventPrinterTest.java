package dev.postern.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.client.runs.RunUpdate;
import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EventPrinterTest {
    private static List<String> printed(boolean raw, String... lines) {
        StringWriter out = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(out), false);
        SuggestedCommands commands = new SuggestedCommands(List.of());
        RunPrinter printer = raw ? RunPrinter.raw(terminal, commands) : RunPrinter.transcript(terminal, commands);
        Stream.of(lines).map(line -> new RunUpdate.LogLine("agent", line)).forEach(printer);
        return List.of(out.toString().split("\n"));
    }

    @Property(seed = "7", tries = 200)
    void controlCharactersFromAnAgentAreEscaped(
            @ForAll @net.jqwik.api.constraints.Chars({0x1b, 0x9b, 0x07, 0x08, 0x7f, 0x202e, '\r', '\n', '[', '»'})
                    String text,
            @ForAll boolean raw) {
        String message = Json.write(Map.of("type", "assistant", "message", Map.of("content", text + "x")));

        assertThat(printed(raw, text + "x", message))
                .allMatch(line ->
                        line.chars().noneMatch(character -> Character.isISOControl(character) || character == 0x202e))
                .allMatch(line -> raw || line.startsWith("    "));
    }

    @Test
    void printsStepsToolCallsAndMessages() {
        String[] log = Yaml.parse("""
                - { kind: lifecycle, phase: init, status: running, tool: git }
                - { kind: lifecycle, phase: agent, status: started, tool: gemini }
                - { type: init }
                - { type: tool_use, tool_name: run_shell_command, parameters: { command: ls } }
                - { type: message, role: assistant, content: Do, delta: true }
                - { type: message, role: assistant, content: ne., delta: true }
                - { type: result, result: Done. }
                - { kind: file, event: report, path: report.json, reason: too-large }
                - { kind: chunk, file: f, index: 0, sha256: a, data: b }
                - { kind: lifecycle, phase: delivery, status: running, tool: checks }
                """).valueStream().map(JsonNode::toString).toArray(String[]::new);

        assertThat(printed(false, log))
                .containsExactly(
                        "» cloning the repository",
                        "» starting gemini",
                        "    run_shell_command: ls",
                        "    Done.",
                        "» the watched file report.json is too large to publish",
                        "» checking the commits against the policy");
    }

    @Test
    void aLogThatEndsInTheMiddleOfAMessageStillShowsIt() {
        StringWriter out = new StringWriter();
        RunPrinter printer = RunPrinter.transcript(
                new Terminal(new PrintWriter(out), new PrintWriter(out), false), new SuggestedCommands(List.of()));

        Yaml.parse("""
                - { kind: lifecycle, phase: agent, status: started, tool: gemini }
                - { type: init }
                - { type: message, role: assistant, content: I was about to, delta: true }
                """).forEach(line -> printer.accept(new RunUpdate.LogLine("agent", line.toString())));
        printer.accept(new RunUpdate.MissingFromRecord("the rest"));

        assertThat(out.toString()).endsWith("    I was about to\n· the archive lacks the rest\n");
    }
}
