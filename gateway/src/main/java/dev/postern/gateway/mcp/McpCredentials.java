package dev.postern.gateway.mcp;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretReader;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the gateway sends to an MCP server that the agent must not see. */
record McpCredentials(McpServer server, SecretReader keys) {
    private static final Pattern CREDENTIAL_HEADER = Pattern.compile("(?i)auth|key|token|secret|password|cookie");
    private static final Pattern TOKEN = Pattern.compile("(?=.*\\d).{20,}");

    /** The keys are read for each request, so that they can be rotated during a run. */
    Map<String, String> headers() throws RunFailure, IOException {
        Map<String, String> headers = new TreeMap<>();
        for (Map.Entry<String, String> header : server.secrets().entrySet()) {
            String value =
                    keys.readTrimmed(header.getValue()).orElseThrow(() -> RunFailure.missingKey(header.getValue()));
            if (!value.matches("[\\t -~]*")) {
                throw new RunFailure(
                        "the key " + header.getValue() + " is not the value of a header: it must be one line of ASCII");
            }
            headers.put(header.getKey(), value);
        }
        return headers;
    }

    /** A header or a part of the URL may also be an ordinary word, such as a project's name, which a result must keep. */
    List<String> secretsIn(Map<String, String> headers) {
        URI url = URI.create(server.target());
        Stream<String> credentials = headers.entrySet().stream()
                .filter(header -> CREDENTIAL_HEADER.matcher(header.getKey()).find())
                .map(Map.Entry::getValue)
                .flatMap(value -> Stream.of(value, value.substring(value.indexOf(' ') + 1)));
        Stream<String> others = Stream.concat(
                        headers.values().stream(),
                        Stream.of((url.getRawPath() + "?" + url.getRawQuery()).split("[/?&=]")))
                .filter(TOKEN.asMatchPredicate());
        return Stream.concat(credentials, others).toList();
    }
}
