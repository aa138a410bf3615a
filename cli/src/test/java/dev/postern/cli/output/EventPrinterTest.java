package dev.postern.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
    private static List<String> shown(boolean raw, String... lines) {
        StringWriter out = new StringWriter();
        EventPrinter printer = new EventPrinter(new Terminal(new PrintWriter(out), new PrintWriter(out), false), raw);
        Stream.of(lines).forEach(printer::line);
        return List.of(out.toString().split("\n"));
    }

    @Property(seed = "7", tries = 200)
    void noTextOfAnAgentReachesTheTerminalAsAControl(
            @ForAll @net.jqwik.api.constraints.Chars({0x1b, 0x9b, 0x07, 0x08, 0x7f, 0x202e, '\r', '\n', '[', '»'})
                    String text,
            @ForAll boolean raw) {
        String message = Json.write(Map.of("type", "assistant", "message", Map.of("content", text + "x")));

        assertThat(shown(raw, text + "x", message))
                .allMatch(line ->
                        line.chars().noneMatch(character -> Character.isISOControl(character) || character == 0x202e))
                .allMatch(line -> raw || line.startsWith("    "));
    }

    @Test
    void tellsTheStepsTheToolCallsAndTheWords() {
        String[] log = Yaml.parse("""
                - { kind: lifecycle, phase: init, status: running, tool: git }
                - { kind: lifecycle, phase: agent, status: started, tool: gemini }
                - { type: init }
                - { type: tool_use, tool_name: run_shell_command, parameters: { command: ls } }
                - { type: message, role: assistant, content: Do, delta: true }
                - { type: message, role: assistant, content: ne., delta: true }
                - { type: result, result: Done. }
                - { kind: chunk, file: f, index: 0 }
                - { kind: lifecycle, phase: delivery, status: running, tool: checks }
                """).valueStream().map(JsonNode::toString).toArray(String[]::new);

        assertThat(shown(false, log))
                .containsExactly(
                        "» cloning",
                        "» starting gemini",
                        "    run_shell_command: ls",
                        "    Done.",
                        "» checking the commits");
    }
}
