package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;

/** Has the kubectl plugin record its AOT cache, with commands that talk to a stand-in for the API server over TLS. */
public final class PluginTrainingRun {
    private static final String COMMANDS = """
            --help 'lint RECIPE' 'render RECIPE' list 'list --archived' 'logs fix' 'retry fix' 'cancel fix' 'diff fix' \\
            'doctor bug-fixer' 'run bug-fixer --allow-unfilled' 'campaign status fix'""";

    private static final JsonNode AGENT = Yaml.parse("""
            apiVersion: agents.re-cinq.com/v1beta1
            kind: Agent
            metadata: { name: fix, namespace: default, uid: a, creationTimestamp: '2026-01-01T00:00:00Z', managedFields: [{ manager: a }] }
            spec: { stationRef: bug-fixer }
            status:
              phase: Failed
              output: a
              conditions: [{ type: Succeeded, status: 'False', reason: AgentFailed, message: a, lastTransitionTime: '2026-01-01T00:00:00Z' }]
            """);

    private PluginTrainingRun() {}

    /** The arguments are the plugin's folder, and a file with the recipe bug-fixer. */
    public static void main(String[] args) throws IOException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("aot-training");
        PrivateCa ca = PrivateCa.create(folder, "127.0.0.1");
        // The client reads an elliptic-curve key only in the format that this writes.
        Command.sh(folder, "openssl ec -in server.key -out client.key 2>&1");
        try (Server apiServer = new Server("127.0.0.1", 0, ca.server(), PluginTrainingRun::answer)) {
            Files.writeString(folder.resolve("kubeconfig"), """
                    clusters: [{ name: a, cluster: { server: '%s', certificate-authority: ca.pem } }]
                    users: [{ name: a, user: { client-certificate: server.pem, client-key: client.key } }]
                    contexts: [{ name: a, context: { cluster: a, user: a } }]
                    current-context: a
                    """.formatted(apiServer.url()));
            String output = Command.sh(
                    Path.of(args[0]),
                    "NO_PROXY=127.0.0.1 no_proxy=127.0.0.1 KUBECONFIG=%s/kubeconfig jre/bin/java -Xmx2g -XX:AOTCacheOutput=lib/cli.aot -cp lib/postern-cli.jar dev.postern.cli.AotTraining %s 2>&1"
                            .formatted(folder, COMMANDS.replace("RECIPE", args[1])));
            if (!output.contains("Failed (AgentFailed)")) {
                throw new IllegalStateException("the plugin did not list the Agent:\n" + output);
            }
        }
    }

    private static Server.Response answer(Server.Request request) {
        String path = request.uri().getPath();
        if (path.endsWith("/agents/fix")
                || (path.endsWith("/agents") && request.method().equals("POST"))) {
            return Server.Response.json(200, AGENT);
        }
        return path.matches(".*/(agents|stations|configmaps|pods|services)")
                ? Server.Response.json(
                        200,
                        Map.of("metadata", Map.of(), "items", path.endsWith("/agents") ? List.of(AGENT) : List.of()))
                : Server.Response.json(404, Map.of("apiVersion", "v1", "kind", "Status", "code", 404));
    }
}
