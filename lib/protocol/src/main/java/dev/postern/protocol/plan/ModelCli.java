package dev.postern.protocol.plan;

import dev.postern.common.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An agent CLI and its settings.
 *
 * @param model for opencode, with its provider and a slash in front
 * @param allowedTools for Claude Code the recipe's rules; for the others exactly the tools to offer
 * @param maxTurns null if there is no limit, or if the gateway keeps it
 * @param reportIn null if no report is asked for; else the languages of its summary, or none for any
 */
public record ModelCli(
        Kind kind,
        String model,
        boolean bypass,
        List<String> allowedTools,
        List<String> disallowedTools,
        @Nullable Integer maxTurns,
        boolean shell,
        List<McpServer> mcpServers,
        @Nullable List<String> reportIn)
        implements AgentPlan.Cli {

    public static final List<String> FILE_TOOLS = List.of("Read", "Glob", "Grep", "Edit", "Write");
    public static final List<String> DEFAULT_TOOLS =
            List.of("Read", "Glob", "Grep", "Edit", "Write", "NotebookEdit", "Bash");

    /** Claude Code's settings under {@code shell: false}. They are mounted from the plan, where nothing in the pod can write. */
    public static final String FILE_TOOL_RULES = Json.write(Map.of(
            "disableAllHooks",
            true,
            "permissions",
            Map.of(
                    "deny",
                    List.of(
                            "Edit(//**/.git)",
                            "Edit(//**/.git/**)",
                            "Edit(//**/.claude)",
                            "Edit(//**/.claude/**)",
                            "Read(//proc/**)"))));

    @Override
    public String id() {
        return kind.id();
    }

    public enum Kind {
        CLAUDE("Claude Code"),
        CODEX("Codex"),
        GEMINI("Gemini CLI"),
        OPENCODE("opencode");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }

        /** Its program, its folder in the image, and its name in events. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
