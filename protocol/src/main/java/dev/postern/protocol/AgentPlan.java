package dev.postern.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor does. The agent can read this, so it holds no secret.
 *
 * @param directory where the agent starts, relative to the workspace
 * @param env the recipe's variables, then ours
 * @param delivery null for a run without delivery
 */
public record AgentPlan(
        Cli cli,
        String directory,
        Map<String, String> env,
        List<SecretVariable> secrets,
        long deadlineSeconds,
        @Nullable Delivery delivery) {
    /** From SIGTERM to SIGKILL. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    /** The longest that the supervisor may take to commit and bundle. */
    public static final Duration BUNDLING = Duration.ofMinutes(2);

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Exec.class), @JsonSubTypes.Type(Claude.class)})
    public sealed interface Cli {}

    public record Exec(List<String> command) implements Cli {}

    /** @param reportIn null if no result is asked for; else the languages of its summary, or none for any */
    public record Claude(
            String model,
            boolean bypass,
            List<String> allowedTools,
            List<String> disallowedTools,
            @Nullable Integer maxTurns,
            boolean shell,
            @Nullable List<String> reportIn)
            implements Cli {
        public static final List<String> FILE_TOOLS = List.of("Read", "Glob", "Grep", "Edit", "Write");

        /** The CLI's settings under {@code shell: false}. They are mounted from the plan, where nothing in the pod can write. */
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
        /** The keys of {@code agent-secrets} that the CLI gets with no mapping. */
        public static final List<String> OWN_KEYS = List.of("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN");
    }

    /**
     * A key of {@code agent-secrets} that reaches the supervisor as the variable {@link #carrier} and the agent as {@code name}.
     *
     * @param required false for a CLI's own key, which is used only if it exists and nothing else gives the CLI a login
     */
    public record SecretVariable(String name, String key, boolean required) {
        public String carrier() {
            return "POSTERN_SECRET_" + name;
        }
    }

    /** @param rules the policy, in words */
    public record Delivery(Branches branches, Author author, boolean commitChanges, String rules, int linePort) {}
}
