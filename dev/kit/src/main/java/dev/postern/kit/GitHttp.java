package dev.postern.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** Serves a folder of bare repositories over HTTP, with the real {@code git http-backend}. */
public record GitHttp(Path root) implements Server.Handler {
    @Override
    public Server.Response handle(Server.Request request) throws IOException {
        Path input = Files.writeString(Files.createTempFile(root, "request", null), request.body(), ISO_8859_1);
        ProcessBuilder backend = new ProcessBuilder("git", "http-backend")
                .redirectInput(input.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        backend.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_GLOBAL", "/dev/null",
                        "GIT_PROJECT_ROOT", root.toString(),
                        "GIT_HTTP_EXPORT_ALL", "1",
                        "GIT_PROTOCOL", request.header("Git-Protocol"),
                        "REMOTE_USER", "postern",
                        "REQUEST_METHOD", request.method(),
                        "PATH_INFO", request.uri().getPath(),
                        "QUERY_STRING", requireNonNullElse(request.uri().getRawQuery(), ""),
                        "CONTENT_TYPE", request.header("Content-Type"),
                        "HTTP_CONTENT_ENCODING", request.header("Content-Encoding")));
        String[] reply = new String(backend.start().getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
        Files.delete(input);
        Map<String, String> headers = reply[0].lines()
                .map(line -> line.split(": ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
        int status = Integer.parseInt(headers.getOrDefault("Status", "200").substring(0, 3));
        return new Server.Response(status, headers, reply[1]);
    }

    /** Returns the answer with which a server declines a push of one ref, without a hook's generic reason. */
    public static Server.Response rejection(Server.Request push, String reason) {
        String ref = Pattern.compile("refs/heads/[^\\x00]+")
                .matcher(uncompressed(push))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        String report = packet("unpack ok\n") + packet("ng " + ref + " " + reason + "\n") + "0000";
        return Server.Response.text(200, "application/x-git-receive-pack-result", packet("\u0001" + report) + "0000");
    }

    private static String packet(String payload) {
        return "%04x%s".formatted(payload.length() + 4, payload);
    }

    private static String uncompressed(Server.Request request) {
        if (!request.header("Content-Encoding").equals("gzip")) {
            return request.body();
        }
        try (GZIPInputStream body =
                new GZIPInputStream(new ByteArrayInputStream(request.body().getBytes(ISO_8859_1)))) {
            return new String(body.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
