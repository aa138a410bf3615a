package dev.postern.supervisor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.McpServer;
import dev.postern.protocol.plan.ModelApi;
import dev.postern.protocol.plan.ModelCli;
import dev.postern.supervisor.process.AgentEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** opencode, by {@code opencode run}. */
final class Opencode implements AgentCli {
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

    private final ModelCli plan;
    private final CliInstallation installation;
    private volatile String stepText = "";
    private volatile String stepReason = "";
    private volatile @Nullable String error;
    private final java.util.concurrent.atomic.DoubleAdder cost = new java.util.concurrent.atomic.DoubleAdder();

    Opencode(ModelCli plan, CliInstallation installation) {
        this.plan = plan;
        this.installation = installation;
    }

    @Override
    public String models(Map<String, String> variables) {
        return Pattern.quote(model());
    }

    private String provider() {
        return plan.model().split("/", 2)[0];
    }

    private String model() {
        return plan.model().split("/", 2)[1];
    }

    @Override
    public Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure, IOException {
        Path programs = installation.of(plan.kind());
        Path home = environment.newHome(plan.id());
        boolean planted = PROJECT_FILES.stream()
                .anyMatch(file -> Files.exists(task.directory().resolve(file), NOFOLLOW_LINKS));
        Path directory = planted ? Files.createTempDirectory("empty") : task.directory();
        String whereabouts = planted
                ? "Your work is in " + task.directory()
                        + ", and you start outside it: use absolute paths, and give it to the shell as workdir.\n"
                : "";
        Path briefing = Files.writeString(home.resolve("briefing.md"), whereabouts + task.briefingWithSchema());
        // It would put the variable or the file in place of {env:NAME} and {file:PATH}, wherever they stand.
        String config = Json.write(config(briefing, environment)).replaceAll("\\{(?=env:|file:)", "\\\\u007b");
        keepFromInstalling(Path.of(environment
                .variables()
                .getOrDefault("XDG_CONFIG_HOME", home.resolveSibling(".config").toString())));

        Map<String, String> variables = environment.and(Map.of(
                "OPENCODE_CONFIG",
                        Files.writeString(home.resolve("config.json"), config).toString(),
                "PWD", directory.toString(),
                // Without rg, which is beside it, it would download one.
                "PATH", environment.path() + ":" + programs));
        SWITCHES.forEach(name -> variables.put(name, "1"));
        // A title of ours spares the call that would make one.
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

    /** It asks npm for its plugin library, unless it cannot write to the folder of its settings. */
    private static void keepFromInstalling(Path settings) throws IOException {
        Path folder = Files.createDirectories(settings.resolve("opencode"));
        if (Files.isWritable(folder)) {
            Files.writeString(folder.resolve(".gitignore"), "");
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        }
    }

    /** A tree, which keeps its order: the last permission that matches wins. */
    private ObjectNode config(Path briefing, AgentEnvironment environment) throws RunFailure {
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
                List.of(provider()),
                "instructions",
                List.of(briefing.toString()),
                // Its catalogue is frozen, and a model that is not declared must be in it.
                "provider",
                Map.of(
                        provider(),
                        Map.of("options", endpoint(environment.variables()), "models", Map.of(model(), Map.of())))));
        ObjectNode permissions = config.putObject("permission").put("*", "deny").put("external_directory", "allow");
        plan.allowedTools().stream()
                .filter(PERMISSIONS::containsKey)
                .forEach(tool -> permissions.put(PERMISSIONS.get(tool), "allow"));
        ObjectNode servers = config.putObject("mcp");
        for (McpServer server : environment.withSecrets(plan.mcpServers())) {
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

    /** Any other provider finds its own variables. */
    private Map<String, String> endpoint(Map<String, String> variables) {
        return ModelApi.ofOpencodeProvider(provider())
                .map(api -> Map.of(
                        "baseURL",
                        variables.get(api.baseUrlVariable())
                                + switch (api) {
                                    case ANTHROPIC -> "/v1";
                                    case OPENAI -> "";
                                    case GEMINI -> "/v1beta";
                                },
                        "apiKey",
                        requireNonNull(variables.get(api.usualLogin()))))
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
            case "step_finish" -> {
                stepReason = event.at("/part/reason").asText();
                cost.add(event.at("/part/cost").asDouble());
            }
            case "error" ->
                error = event.at("/error/data/message")
                        .asText(event.at("/error/name").asText());
            default -> {}
        }
    }

    /** It exits with 0 when the model runs into its output limit. */
    @Override
    public AgentOutcome judge(int exitCode) {
        if (error != null) {
            return AgentOutcome.failed(exitCode, "opencode failed: " + error);
        }
        if (exitCode != 0 || stepReason.isEmpty()) {
            return AgentOutcome.withoutResult(plan.kind(), exitCode);
        }
        return stepReason.equals("stop")
                ? AgentOutcome.succeeded(stepText)
                : AgentOutcome.failed(1, "opencode stopped before the end: " + stepReason);
    }

    /** It reports 0 for a model whose price it does not know. */
    @Override
    public @Nullable Double costUsd() {
        return cost.sum() > 0 ? cost.sum() : null;
    }
}
