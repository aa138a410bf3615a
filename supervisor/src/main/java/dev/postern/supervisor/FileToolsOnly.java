package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Json;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The confinement of Claude Code under {@code shell: false}. Each check stops the run before the model is asked anything. */
record FileToolsOnly(Path rules, Predicate<Path> isWritable) {
    private static final Duration ASKING = Duration.ofMinutes(1);

    /** What it takes to reach the model, and somewhere to keep the CLI's own state. */
    private static final Pattern KEPT = Pattern.compile(
            "HOME|TMPDIR|ANTHROPIC_\\w+|CLAUDE_CODE_(OAUTH_TOKEN|USE_\\w+|SKIP_\\w+_AUTH|CLIENT_(CERT|KEY))|(?i:(https?|no)_proxy)|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)");

    private static final Pattern CLOUD = Pattern.compile("AWS_\\w+|AZURE_\\w+|GOOGLE_\\w+|CLOUD_ML_REGION|VERTEX_\\w+");

    List<String> flags() throws RunFailure, IOException {
        if (!Files.isRegularFile(rules) || !Files.readString(rules).equals(AgentPlan.Claude.FILE_TOOL_RULES)) {
            throw new RunFailure("the rules for shell: false are missing from " + rules);
        }
        if (isWritable.test(rules) || isWritable.test(requireNonNull(rules.getParent()))) {
            throw new RunFailure("the rules for shell: false are writable, at " + rules);
        }
        return List.of("--restricted", "--settings=" + rules);
    }

    static Map<String, String> environment(Map<String, String> whole) {
        boolean onCloud = whole.keySet().stream().anyMatch(name -> name.startsWith("CLAUDE_CODE_USE_"));
        Map<String, String> kept = new HashMap<>(whole);
        kept.keySet()
                .removeIf(name -> !KEPT.matcher(name).matches()
                        && !(onCloud && CLOUD.matcher(name).matches()));
        return kept;
    }

    /**
     * Starts the CLI on one of its own commands, which calls no model, to hear which tools it has. In the real run
     * it says so only when its first request is already on the way.
     */
    static void checkTools(AgentCli.Invocation invocation, Path directory, Set<String> allowed)
            throws RunFailure, IOException {
        Process cli = invocation.start(directory);
        try {
            JsonNode greeting = Bounded.call(ASKING, "asking Claude Code for its tools", () -> {
                try (Writer input = cli.outputWriter(UTF_8)) {
                    input.write(
                            Json.write(Map.of("type", "user", "message", Map.of("role", "user", "content", "/cost")))
                                    + "\n");
                } catch (IOException _) {
                    // It ended without reading, and what it printed still counts.
                }
                return cli.inputReader(UTF_8)
                        .lines()
                        .map(Json::tree)
                        .filter(event -> event.path("subtype").asText().equals("init"))
                        .findFirst()
                        .orElse(MissingNode.getInstance());
            });
            if (!greeting.path("tools").isArray()) {
                throw new RunFailure("Claude Code did not report its tools, so shell: false cannot be enforced");
            }
            List<String> extra = greeting.path("tools")
                    .valueStream()
                    .map(JsonNode::asText)
                    .filter(tool -> !allowed.contains(tool))
                    .toList();
            if (!extra.isEmpty()) {
                throw new RunFailure(
                        "Claude Code reports tools that shell: false does not allow: " + String.join(", ", extra));
            }
        } finally {
            cli.destroyForcibly().onExit().join();
        }
    }
}
