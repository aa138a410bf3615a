package dev.postern.agents;

import dev.postern.agents.claude.ClaudeCode;
import dev.postern.agents.codex.Codex;
import dev.postern.agents.exec.Exec;
import dev.postern.agents.gemini.GeminiCli;
import dev.postern.agents.opencode.Opencode;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.ModelChoice;
import java.util.List;
import java.util.Optional;

/** The supported agent CLIs. */
public final class AgentClis {
    /** A model id goes to the first CLI that accepts it. The last one accepts every id that is left. */
    static final List<AgentCli> ALL =
            List.of(new Exec(), new Opencode(), new GeminiCli(), new Codex(), new ClaudeCode());

    private AgentClis() {}

    public static AgentCli byId(String id) {
        return ALL.stream()
                .filter(cli -> cli.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no agent CLI has the id " + id));
    }

    /** An empty id selects the default model. */
    public static ModelChoice select(String modelId) {
        return ALL.stream()
                .flatMap(cli -> cli.select(modelId).stream())
                .findFirst()
                .orElseThrow();
    }

    /** The CLI and the API that a glob of model ids names. It is empty if a wildcard leaves them open. */
    public static Optional<ModelChoice> selectForGlob(String glob) {
        boolean named = glob.matches("[^*?]*") || ALL.stream().anyMatch(cli -> cli.isNamedByStartOf(glob));
        return named ? Optional.of(select(glob)) : Optional.empty();
    }
}
