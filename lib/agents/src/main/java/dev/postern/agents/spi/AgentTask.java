package dev.postern.agents.spi;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the agent is asked to do.
 *
 * @param instructions what Postern tells a model besides the prompt
 * @param schema the JSON Schema that the result must match, if there is one
 */
public record AgentTask(
        String prompt,
        String instructions,
        Guidance guidance,
        @Nullable JsonNode schema,
        Path directory) {
    /** Returns all that a model is told besides the prompt, for a CLI that has no setting for skills or a schema. */
    public String fullInstructions() {
        return instructions + guidance.toMarkdown() + schemaInstructions();
    }

    public String schemaInstructions() {
        return schema == null
                ? ""
                : "\n# Your last message\n\nIt must be nothing but JSON that meets this JSON Schema:\n\n" + schema
                        + "\n";
    }
}
