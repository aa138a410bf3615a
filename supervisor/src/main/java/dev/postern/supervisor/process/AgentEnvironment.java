package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.McpServer;
import dev.postern.protocol.plan.SinkPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the agent process is given.
 *
 * @param keys the values of {@code agent-secrets} that reached the supervisor, of which the agent gets only some
 * @param withheld the container's variables that are a model's, and so are not among {@code variables}
 */
public record AgentEnvironment(Map<String, String> variables, Map<String, String> keys, Map<String, String> withheld) {
    public AgentEnvironment(Map<String, String> variables, Map<String, String> keys) {
        this(variables, keys, Map.of());
    }

    /** Reads {@code /proc/PID/environ} in Base64. */
    public static Map<String, String> decode(InputStream in) throws IOException {
        Map<String, String> variables = new HashMap<>();
        for (String entry : new String(Base64.getMimeDecoder().decode(in.readAllBytes()), UTF_8).split("\0")) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    /** The chart's variables, then the image's and the Station's but for a model's, then the recipe's, then the secrets. */
    public static AgentEnvironment assemble(
            Map<String, String> container, AgentPlan plan, InitResult initResult, SecretMasker masker)
            throws RunFailure {
        Map<String, String> variables = new HashMap<>(initResult.network());
        Map<String, String> keys = new HashMap<>();
        WithheldVariables withheld = WithheldVariables.of(container, plan.withheld());
        container.forEach((name, value) -> {
            if (name.startsWith(AgentPlan.CARRIER)) {
                keys.put(name.substring(AgentPlan.CARRIER.length()), Text.trimSecret(value));
            } else if (!name.equals(SinkPlan.VARIABLE)
                    && !name.equals(SinkPlan.POD_VARIABLE)
                    && !withheld.covers(name, value)) {
                variables.put(name, value);
            }
        });
        variables.putAll(plan.env());
        variables.putAll(initResult.tokens());
        variables.putAll(values(plan.secrets(), keys));
        keys.values().forEach(masker::add);
        initResult.masked().forEach(masker::add);
        plan.stationSecrets().forEach(name -> masker.add(container.getOrDefault(name, "")));
        withheld.secrets().forEach(masker::add);
        return new AgentEnvironment(variables, keys, withheld.variables());
    }

    private static Map<String, String> values(Map<String, String> mapping, Map<String, String> keys) throws RunFailure {
        Map<String, String> values = new TreeMap<>();
        for (Map.Entry<String, String> entry : mapping.entrySet()) {
            String value = keys.get(entry.getValue());
            if (value == null) {
                throw RunFailure.missingKey(entry.getValue());
            }
            values.put(entry.getKey(), value);
        }
        return values;
    }

    public List<McpServer> withSecrets(List<McpServer> servers) throws RunFailure {
        List<McpServer> filled = new ArrayList<>();
        for (McpServer server : servers) {
            filled.add(server.withSecrets(values(server.secrets(), keys)));
        }
        return filled;
    }

    /** The variables, with these on top. */
    public Map<String, String> and(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(more);
        return all;
    }

    /** A fresh folder for a CLI's settings, so that none from the image or an earlier run applies. */
    public Path newHome(String cli) throws IOException {
        return Files.createTempDirectory(Path.of(variables.getOrDefault("HOME", "/tmp")), "." + cli + "-");
    }

    public String path() {
        return variables.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin");
    }

    /** Searches the agent's PATH; the supervisor has none. */
    public Optional<Path> find(String program) {
        return Stream.of(path().split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
