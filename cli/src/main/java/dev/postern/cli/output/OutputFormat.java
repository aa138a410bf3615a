package dev.postern.cli.output;

import dev.postern.common.text.Json;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flag {@code -o}. */
public final class OutputFormat {
    enum Kind {
        JSON,
        YAML
    }

    @CommandLine.Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Print the result as JSON or YAML.")
    private @Nullable Kind kind;

    public boolean isSet() {
        return kind != null;
    }

    /** Prints YAML unless the flag asks for JSON. */
    public void print(Terminal terminal, Object value) throws IOException {
        KubernetesSerialization kubernetes = new KubernetesSerialization();
        terminal.println(
                kind == Kind.JSON
                        ? Json.MAPPER
                                .writerWithDefaultPrettyPrinter()
                                .writeValueAsString(Json.parseTree(kubernetes.asJson(value)))
                        : kubernetes.asYaml(value).stripTrailing());
    }
}
