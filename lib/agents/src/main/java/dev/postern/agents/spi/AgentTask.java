package dev.postern.agents.spi;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the agent is asked to do.
 *
 * @param instructions what a model is told besides the prompt
 * @param schema the JSON Schema that the result must match, if there is one
 */
public record AgentTask(
        String prompt, String instructions, @Nullable JsonNode schema, Path directory) {
    /** For a CLI that has no setting for a schema. */
    public String instructionsWithSchema() {
        return schema == null
                ? instructions
                : instructions + "\n# Your last message\n\nIt must be nothing but JSON that meets this JSON Schema:\n\n"
                        + schema + "\n";
    }
}
