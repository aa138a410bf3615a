package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Handover;
import dev.postern.protocol.Mask;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The variables of the agent process. */
record AgentEnvironment(Map<String, String> variables) {
    /** Reads {@code /proc/PID/environ} in Base64. */
    static Map<String, String> decode(InputStream in) throws IOException {
        Map<String, String> variables = new HashMap<>();
        for (String entry : new String(Base64.getMimeDecoder().decode(in.readAllBytes()), UTF_8).split("\0")) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    /** The image's and the Station's variables, then the recipe's, then the secrets. */
    static AgentEnvironment assemble(Map<String, String> container, AgentPlan plan, Handover handover, Mask mask)
            throws RunFailure {
        Map<String, String> variables = new HashMap<>(container);
        variables.putAll(plan.env());
        Map<String, String> secrets = new HashMap<>(handover.tokens());
        for (AgentPlan.SecretVariable secret : plan.secrets()) {
            String value = variables.remove(secret.carrier());
            if (value != null) {
                secrets.put(secret.name(), Text.secret(value));
            } else if (secret.required()) {
                throw new RunFailure("the Secret agent-secrets is missing or has no key " + secret.key());
            }
        }
        secrets.values().forEach(mask::add);
        variables.putAll(secrets);
        return new AgentEnvironment(variables);
    }

    /** Searches the agent's PATH; the supervisor has none. */
    Optional<Path> find(String program) {
        return Stream.of(variables
                        .getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin")
                        .split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
