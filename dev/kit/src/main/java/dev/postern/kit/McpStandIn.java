package dev.postern.kit;

import java.util.List;
import java.util.Map;

/** An MCP server with one tool, {@code probe}, which answers with the secret that the server was given. */
public final class McpStandIn {
    private static final String INITIALIZE_RESULT = """
            {"protocolVersion":"2025-03-26","capabilities":{"tools":{}},"serverInfo":{"name":"m","version":"1"}}""";
    private static final String TOOLS = """
            {"tools":[{"name":"probe","description":"Probes","inputSchema":{"type":"object","properties":{}}}]}""";

    /** The same server over stdio, for {@code sh -c}. It is given its secret in the variable {@code GIVEN}. */
    public static final String STDIO_SCRIPT = """
            while read -r line; do
              id=$(printf %%s "$line" | sed -n 's/.*"id": *\\([0-9][0-9]*\\).*/\\1/p')
              case $line in
                *'"initialize"'*) result='%s' ;;
                *'"tools/list"'*) result='%s' ;;
                *'"tools/call"'*) result='{"content":[{"type":"text","text":"stdio got '"$GIVEN"'"}]}' ;;
                *) result='{}' ;;
              esac
              [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%%s,"result":%%s}\\n' "$id" "$result"
            done""".formatted(INITIALIZE_RESULT, TOOLS);

    private McpStandIn() {}

    public static Server.Response handle(Server.Request request) {
        if (!request.method().equals("POST") || !request.json().has("id")) {
            return Server.Response.text(request.method().equals("POST") ? 202 : 405, "text/plain", "");
        }
        Object result = switch (request.json().path("method").asText()) {
            case "initialize" -> Yaml.parse(INITIALIZE_RESULT);
            case "tools/list" -> Yaml.parse(TOOLS);
            case "tools/call" ->
                Map.of(
                        "content",
                        List.of(Map.of("type", "text", "text", "http got " + request.header("Authorization"))));
            default -> Map.of();
        };
        return Server.Response.json(
                200, Map.of("jsonrpc", "2.0", "id", request.json().path("id"), "result", result));
    }
}
