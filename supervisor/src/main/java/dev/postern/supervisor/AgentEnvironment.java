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

    /** The chart's variables, then the image's and the Station's, then the recipe's, then the secrets. */
    static AgentEnvironment assemble(Map<String, String> container, AgentPlan plan, Handover handover, Mask mask)
            throws RunFailure {
        Map<String, String> variables = new HashMap<>(handover.network());
        variables.putAll(container);
        variables.putAll(plan.env());
        variables.putAll(handover.tokens());
        handover.masked().forEach(mask::add);
        Map<String, String> sharedLogin = new HashMap<>();
        for (AgentPlan.SecretVariable secret : plan.secrets()) {
            String value = variables.remove(secret.carrier());
            if (value != null) {
                mask.add(Text.secret(value));
                (secret.required() ? variables : sharedLogin).put(secret.name(), Text.secret(value));
            } else if (secret.required()) {
                throw RunFailure.missingKey(secret.key());
            }
        }
        // A recipe or Station that brings its own login must not also get, and be billed on, the shared one.
        if (!ClaudeCode.hasLogin(variables)) {
            variables.putAll(sharedLogin);
        }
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
