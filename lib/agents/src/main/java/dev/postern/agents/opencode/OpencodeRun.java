package dev.postern.agents.opencode;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** opencode in its non-interactive mode, {@code opencode run}. */
final class OpencodeRun implements CliRun {
    private static final Map<String, String> PERMISSIONS = Map.of(
            "Read",
            "read",
            "Glob",
            "glob",
            "Grep",
            "grep",
            "Edit",
            "edit",
            "Bash",
            "bash",
            "WebFetch",
            "webfetch",
            "Agent",
            "task");

    private static final List<String> SWITCHES = List.of(
            "OPENCODE_PURE",
            "OPENCODE_DISABLE_PROJECT_CONFIG",
            "OPENCODE_DISABLE_MODELS_FETCH",
            "OPENCODE_DISABLE_AUTOUPDATE",
            "OPENCODE_DISABLE_LSP_DOWNLOAD",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS",
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_EXTERNAL_SKILLS");

    /** The plugins that these hold or name are run in spite of every switch. */
    private static final List<String> PROJECT_FILES = List.of(".opencode", "opencode.json", "opencode.jsonc");

    /** The current models of all three providers have at least this much. */
    private static final int CONTEXT_TOKENS = 200_000;

    private static final int OUTPUT_TOKENS = 32_000;

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final OpencodeModel model;
    private volatile String stepText = "";
    private volatile String stepReason = "";
    private volatile @Nullable String error;
    private volatile boolean overflowed;

    OpencodeRun(AgentCli cli, RunContext context) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
        this.model = OpencodeModel.parse(plan.model());
    }

    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        return AllowedModels.only(Pattern.quote(model.name()));
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException {
        Path programs = context.installationOf(cli);
        Path home = environment.newSettingsFolder(cli.id());
        boolean hasProjectFiles = PROJECT_FILES.stream()
                .anyMatch(file -> Files.exists(task.directory().resolve(file), NOFOLLOW_LINKS));
        Path directory = hasProjectFiles ? Files.createTempDirectory("empty") : task.directory();
        String directoryNote = hasProjectFiles
                ? "Your work is in " + task.directory()
                        + ", and you start outside it: use absolute paths, and give it to the shell as workdir.\n"
                : "";
        Path instructions =
                Files.writeString(home.resolve("briefing.md"), directoryNote + task.instructionsWithSchema());
        // The CLI would expand {env:NAME} and {file:PATH} anywhere in its settings, so the brace is escaped.
        String config = Json.write(config(instructions, environment)).replaceAll("\\{(?=env:|file:)", "\\\\u007b");
        preventPluginInstall(Path.of(environment
                .variables()
                .getOrDefault("XDG_CONFIG_HOME", home.resolveSibling(".config").toString())));

        Map<String, String> variables = new HashMap<>(environment.variables());
        variables.putAll(Map.of(
                "OPENCODE_CONFIG",
                        Files.writeString(home.resolve("config.json"), config).toString(),
                "PWD", directory.toString(),
                // The folder also holds rg, which the CLI would otherwise download.
                "PATH", environment.path() + ":" + programs));
        SWITCHES.forEach(name -> variables.put(name, "1"));
        // A given title saves the model call that would generate one.
        return new Invocation(
                List.of(
                        programs.resolve("opencode").toString(),
                        "run",
                        "--format=json",
                        "--auto",
                        "--title=postern",
                        "--model=" + plan.model(),
                        "--dir=" + directory),
                variables,
                task.prompt(),
                directory);
    }

    /** The CLI downloads its plugin library, unless it cannot write to the folder of its settings. */
    private static void preventPluginInstall(Path settings) throws IOException {
        Path folder = Files.createDirectories(settings.resolve("opencode"));
        if (Files.isWritable(folder)) {
            Files.writeString(folder.resolve(".gitignore"), "");
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        }
    }

    /** Returns a tree, which keeps its order, because the last permission that matches wins. */
    private ObjectNode config(Path instructions, AgentEnvironment environment) throws RunFailure {
        ObjectNode config = Json.MAPPER.valueToTree(Map.of(
                "share",
                "disabled",
                "snapshot",
                false,
                "formatter",
                false,
                "lsp",
                false,
                "autoupdate",
                false,
                "enabled_providers",
                List.of(model.provider()),
                "instructions",
                List.of(instructions.toString()),
                // The CLI's list of models is not updated, and it rejects a model that is neither listed nor declared.
                "provider",
                Map.of(
                        model.provider(),
                        Map.of(
                                "options",
                                options(environment.variables()),
                                "models",
                                Map.of(model.name(), declaration())))));
        ObjectNode permissions = config.putObject("permission").put("*", "deny").put("external_directory", "allow");
        plan.tools().allowed().stream()
                .filter(PERMISSIONS::containsKey)
                .forEach(tool -> permissions.put(PERMISSIONS.get(tool), "allow"));
        ObjectNode servers = config.putObject("mcp");
        for (McpServer server : environment.resolveSecrets(plan.mcpServers())) {
            permissions.put(server.name() + "_*", "allow");
            servers.putPOJO(
                    server.name(),
                    server.transport() == McpServer.Transport.STDIO
                            ? Map.of(
                                    "type",
                                    "local",
                                    "command",
                                    Stream.concat(Stream.of(server.target()), server.args().stream())
                                            .toList(),
                                    "environment",
                                    server.secrets())
                            : Map.of(
                                    "type",
                                    "remote",
                                    "url",
                                    server.target(),
                                    "headers",
                                    server.secrets(),
                                    "oauth",
                                    false));
        }
        return config;
    }

    /**
     * The CLI compacts a conversation only for a model whose window it knows. A declared window replaces the known one,
     * so none is declared for the older models, which the CLI knows and some of which have less.
     */
    private Map<String, Object> declaration() {
        boolean mayBeUnknown =
                model.api().isPresent() && !model.name().matches("(gpt-[34]|o[134]|claude-3|gemini-[12]).*");
        return mayBeUnknown ? Map.of("limit", Map.of("context", CONTEXT_TOKENS, "output", OUTPUT_TOKENS)) : Map.of();
    }

    private Map<String, Object> options(Map<String, String> variables) {
        Map<String, Object> options = new TreeMap<>(endpoint(variables));
        Stream.of("headerTimeout", "chunkTimeout")
                .forEach(name -> options.put(name, ModelTimeout.CLI.duration().toMillis()));
        return options;
    }

    /** Any other provider finds its own variables. */
    private Map<String, String> endpoint(Map<String, String> variables) {
        return model.api()
                .map(api -> Map.of(
                        "baseURL",
                        variables.get(api.baseUrlVariable())
                                + switch (api) {
                                    case ANTHROPIC -> "/v1";
                                    case OPENAI -> "";
                                    case GEMINI -> "/v1beta";
                                },
                        "apiKey",
                        requireNonNull(variables.get(api.standardKeyVariable()))))
                .orElse(Map.of());
    }

    @Override
    public void observe(String line) {
        JsonNode event = Json.parseObject(line);
        switch (event.path("type").asText()) {
            case "step_start" -> {
                stepText = "";
                stepReason = "";
            }
            case "text" -> stepText = event.at("/part/text").asText();
            case "step_finish" -> stepReason = event.at("/part/reason").asText();
            case "error" -> observeError(event.path("error"));
            default -> {}
        }
    }

    /** After an overflow, the CLI compacts the conversation and goes on. */
    private void observeError(JsonNode reported) {
        if (reported.path("name").asText().equals("ContextOverflowError")) {
            overflowed = true;
            stepReason = "";
        } else {
            error = reported.at("/data/message").asText(reported.path("name").asText());
        }
    }

    /** The CLI exits with 0 when the model runs into its output limit, and with 1 after an overflow that it recovered from. */
    @Override
    public AgentOutcome outcome(int exitCode) {
        if (error != null || (overflowed && stepReason.isEmpty())) {
            return AgentOutcome.failed(
                    exitCode,
                    "opencode failed: "
                            + requireNonNullElse(error, "the conversation no longer fits the model's context window"));
        }
        if ((exitCode != 0 && !(overflowed && exitCode == 1)) || stepReason.isEmpty()) {
            return AgentOutcome.withoutResult(cli, exitCode);
        }
        return stepReason.equals("stop")
                ? AgentOutcome.succeeded(stepText)
                : AgentOutcome.failed("opencode stopped before the end: " + stepReason);
    }
}
