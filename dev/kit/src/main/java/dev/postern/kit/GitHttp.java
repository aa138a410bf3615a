package dev.postern.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** Real git over HTTP: {@code git http-backend} on a folder of bare repositories. */
public record GitHttp(Path root) implements Server.Handler {
    @Override
    public Server.Answer answer(Server.Call call) throws IOException {
        Path input = Files.writeString(Files.createTempFile(root, "request", null), call.body(), ISO_8859_1);
        ProcessBuilder backend = new ProcessBuilder("git", "http-backend")
                .redirectInput(input.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        backend.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_GLOBAL", "/dev/null",
                        "GIT_PROJECT_ROOT", root.toString(),
                        "GIT_HTTP_EXPORT_ALL", "1",
                        "GIT_PROTOCOL", call.header("Git-Protocol"),
                        "REMOTE_USER", "postern",
                        "REQUEST_METHOD", call.method(),
                        "PATH_INFO", call.uri().getPath(),
                        "QUERY_STRING", requireNonNullElse(call.uri().getRawQuery(), ""),
                        "CONTENT_TYPE", call.header("Content-Type"),
                        "HTTP_CONTENT_ENCODING", call.header("Content-Encoding")));
        String[] reply = new String(backend.start().getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
        Files.delete(input);
        Map<String, String> headers = reply[0].lines()
                .map(line -> line.split(": ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
        int status = Integer.parseInt(headers.getOrDefault("Status", "200").substring(0, 3));
        return new Server.Answer(status, headers, reply[1]);
    }
}
