package dev.postern.agents.claude;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Confines Claude Code under {@code shell: false}. A check that fails stops the run before any model is called. */
record FileToolsOnly(Path rules, Predicate<Path> isWritable) {
    static final String RULES = SkillPlugin.settingsWith(
            "permissions",
            Map.of(
                    "deny",
                    List.of(
                            "Edit(//**/.git)",
                            "Edit(//**/.git/**)",
                            "Edit(//**/.claude)",
                            "Edit(//**/.claude/**)",
                            "Read(//proc/**)")));

    private static final Duration TOOL_QUERY_TIMEOUT = Duration.ofMinutes(1);

    /** The variables that the CLI needs to reach the model, and to store its own state. */
    private static final Pattern NEEDED_VARIABLES =
            Pattern.compile("HOME|TMPDIR|(?i:(https?|no)_proxy)|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)"
                    + "|ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS|(\\w+_)?BASE_URL|\\w*MODEL)"
                    + "|CLAUDE_CODE_(OAUTH_TOKEN|SKIP_\\w+_AUTH|CLIENT_(CERT|KEY))|"
                    + Stream.of(CloudProvider.values())
                            .map(CloudProvider::switchVariable)
                            .collect(joining("|")));

    List<String> flags() throws RunFailure, IOException {
        if (!Files.isRegularFile(rules) || !Files.readString(rules).equals(RULES)) {
            throw new RunFailure("the rules for shell: false are missing from " + rules
                    + ": check that nothing is mounted over that file");
        }
        if (isWritable.test(rules) || isWritable.test(requireNonNull(rules.getParent()))) {
            throw new RunFailure(
                    "the rules for shell: false are writable at " + rules + ": they must be mounted read-only");
        }
        return List.of("--restricted", "--settings=" + rules);
    }

    /** Returns the flags that let the file tools read these folders outside the clone. */
    static List<String> readOnly(List<Path> folders) {
        return folders.stream()
                .flatMap(folder -> Stream.of("--add-dir=" + folder, ClaudeCodeTools.denyEditsIn(folder)))
                .toList();
    }

    static Map<String, String> neededVariables(Map<String, String> variables) {
        List<CloudProvider> clouds = CloudProvider.enabledBy(variables).toList();
        Map<String, String> needed = new HashMap<>(variables);
        needed.keySet()
                .removeIf(name -> !NEEDED_VARIABLES.matcher(name).matches()
                        && clouds.stream().noneMatch(cloud -> cloud.reads(name)));
        return needed;
    }

    /**
     * Gives the CLI one of its built-in commands, which calls no model, to learn which tools it has, and then ends it. In
     * the real run it reports them only when its first request is already on the way.
     */
    static void checkTools(Process cli, Set<String> allowed) throws RunFailure {
        try {
            JsonNode initEvent =
                    TimeLimit.call(TOOL_QUERY_TIMEOUT, "asking Claude Code for its tools", () -> readInitEvent(cli));
            Optional<String> problem = toolProblem(initEvent, allowed);
            if (problem.isPresent()) {
                throw new RunFailure(problem.get());
            }
        } finally {
            cli.destroyForcibly().onExit().join();
        }
    }

    private static JsonNode readInitEvent(Process cli) {
        try (Writer input = cli.outputWriter(UTF_8)) {
            input.write(
                    Json.write(Map.of("type", "user", "message", Map.of("role", "user", "content", "/cost"))) + "\n");
        } catch (IOException _) {
            // The CLI ended without reading its input. What it printed still counts.
        }
        return cli.inputReader(UTF_8)
                .lines()
                .map(Json::parseTree)
                .filter(event -> event.path("subtype").asText().equals("init"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    static Optional<String> toolProblem(JsonNode initEvent, Set<String> allowed) {
        if (!initEvent.path("tools").isArray()) {
            return Optional.of("Claude Code did not report its tools, so shell: false cannot be enforced");
        }
        String extra = initEvent
                .path("tools")
                .valueStream()
                .map(JsonNode::asText)
                .filter(tool -> !allowed.contains(tool))
                .collect(joining(", "));
        return extra.isEmpty()
                ? Optional.empty()
                : Optional.of("Claude Code reports tools that shell: false does not allow: " + extra);
    }
}
