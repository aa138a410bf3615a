package dev.postern.agents.spi;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The variables of the agent's process.
 *
 * @param secretValues by key, the values of {@code agent-secrets} that reached the supervisor. The agent gets only some.
 */
public record AgentEnvironment(Map<String, String> variables, Map<String, String> secretValues) {
    /** Returns a copy that has these variables as well, in place of any of the same name. */
    public AgentEnvironment with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(more);
        return new AgentEnvironment(all, secretValues);
    }

    /** Replaces each key of {@code agent-secrets} with its value. */
    public Map<String, String> resolveSecrets(Map<String, String> keysByName) throws RunFailure {
        Map<String, String> values = new TreeMap<>();
        for (Map.Entry<String, String> entry : keysByName.entrySet()) {
            String value = secretValues.get(entry.getValue());
            if (value == null) {
                throw RunFailure.missingKey(entry.getValue());
            }
            values.put(entry.getKey(), value);
        }
        return values;
    }

    public List<McpServer> resolveSecrets(List<McpServer> servers) throws RunFailure {
        List<McpServer> resolved = new ArrayList<>();
        for (McpServer server : servers) {
            resolved.add(server.withSecrets(resolveSecrets(server.secrets())));
        }
        return resolved;
    }

    /** A fresh folder for a CLI's settings, so that none from the image or an earlier run applies. */
    public Path newSettingsFolder(String cli) throws IOException {
        return Files.createTempDirectory(home(), "." + cli + "-");
    }

    public Path home() {
        return Path.of(variables.getOrDefault("HOME", "/tmp"));
    }

    public String path() {
        return variables.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin");
    }

    /** Searches the agent's PATH, since the supervisor has none. */
    public Optional<Path> findProgram(String name) {
        return Stream.of(path().split(":"))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
