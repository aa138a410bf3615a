package dev.postern.agents.spi;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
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
        Path directory,
        List<Path> inputFolders) {

    /** Returns the folders that a CLI must be able to read, even if it is confined to the directory. */
    public List<Path> foldersOutside() {
        return Stream.concat(guidance.skillFoldersOutside(directory).stream(), inputFolders.stream())
                .toList();
    }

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
