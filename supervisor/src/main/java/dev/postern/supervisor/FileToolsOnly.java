package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.agents.ProviderSwitch;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.ModelCli;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The confinement of Claude Code under {@code shell: false}. Each check stops the run before the model is asked anything. */
record FileToolsOnly(Path rules, Predicate<Path> isWritable) {
    private static final Duration ASKING = Duration.ofMinutes(1);

    /** What it takes to reach the model, and somewhere to keep the CLI's own state. */
    private static final Pattern KEPT = Pattern.compile(
            "HOME|TMPDIR|(?i:(https?|no)_proxy)|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)"
                    + "|ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS|(\\w+_)?BASE_URL|\\w*MODEL)|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_(AWS|GOOGLE_CLOUD))|SKIP_\\w+_AUTH|CLIENT_(CERT|KEY))");

    /** By the variable that turns a provider on. */
    private static final Map<String, Pattern> KEPT_FOR = Map.of(
            "CLAUDE_CODE_USE_BEDROCK", Pattern.compile("AWS_\\w+"),
            "CLAUDE_CODE_USE_MANTLE", Pattern.compile("AWS_\\w+"),
            "CLAUDE_CODE_USE_ANTHROPIC_AWS", Pattern.compile("(ANTHROPIC_)?AWS_\\w+"),
            "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", Pattern.compile("(ANTHROPIC_)?GOOGLE_\\w+"),
            "CLAUDE_CODE_USE_VERTEX", Pattern.compile("GOOGLE_\\w+|CLOUD_ML_REGION|(ANTHROPIC_)?VERTEX_\\w+"),
            "CLAUDE_CODE_USE_FOUNDRY", Pattern.compile("AZURE_\\w+|ANTHROPIC_FOUNDRY_\\w+"));

    List<String> flags() throws RunFailure, IOException {
        if (!Files.isRegularFile(rules) || !Files.readString(rules).equals(ModelCli.FILE_TOOL_RULES)) {
            throw new RunFailure("the rules for shell: false are missing from " + rules);
        }
        if (isWritable.test(rules) || isWritable.test(requireNonNull(rules.getParent()))) {
            throw new RunFailure("the rules for shell: false are writable, at " + rules);
        }
        return List.of("--restricted", "--settings=" + rules);
    }

    static Map<String, String> environment(Map<String, String> whole) {
        List<Pattern> needed = new ArrayList<>(List.of(KEPT));
        KEPT_FOR.entrySet().stream()
                .filter(provider -> ProviderSwitch.isOn(whole.get(provider.getKey())))
                .forEach(provider -> needed.add(provider.getValue()));
        Map<String, String> kept = new HashMap<>(whole);
        kept.keySet()
                .removeIf(name -> needed.stream()
                        .noneMatch(pattern -> pattern.matcher(name).matches()));
        return kept;
    }

    /**
     * Starts the CLI on one of its own commands, which calls no model, to hear which tools it has. In the real run
     * it says so only when its first request is already on the way.
     */
    static void checkTools(AgentCli.Invocation invocation, Set<String> allowed) throws RunFailure, IOException {
        Process cli = invocation.start();
        try {
            JsonNode greeting = TimeLimit.call(ASKING, "asking Claude Code for its tools", () -> {
                try (Writer input = cli.outputWriter(UTF_8)) {
                    input.write(
                            Json.write(Map.of("type", "user", "message", Map.of("role", "user", "content", "/cost")))
                                    + "\n");
                } catch (IOException _) {
                    // It ended without reading, and what it printed still counts.
                }
                return cli.inputReader(UTF_8)
                        .lines()
                        .map(Json::parseTree)
                        .filter(event -> event.path("subtype").asText().equals("init"))
                        .findFirst()
                        .orElse(MissingNode.getInstance());
            });
            Optional<String> objection = objection(greeting, allowed);
            if (objection.isPresent()) {
                throw new RunFailure(objection.get());
            }
        } finally {
            cli.destroyForcibly().onExit().join();
        }
    }

    static Optional<String> objection(JsonNode greeting, Set<String> allowed) {
        if (!greeting.path("tools").isArray()) {
            return Optional.of("Claude Code did not report its tools, so shell: false cannot be enforced");
        }
        String extra = greeting.path("tools")
                .valueStream()
                .map(JsonNode::asText)
                .filter(tool -> !allowed.contains(tool))
                .collect(joining(", "));
        return extra.isEmpty()
                ? Optional.empty()
                : Optional.of("Claude Code reports tools that shell: false does not allow: " + extra);
    }
}
