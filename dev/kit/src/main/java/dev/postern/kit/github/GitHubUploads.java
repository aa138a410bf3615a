package dev.postern.kit.github;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.postern.kit.Server;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The files that people have uploaded to the stand-in's private repositories. Only a signed address gives one, and no token does. */
public final class GitHubUploads {
    private static final String SIGNED = "/signed/";
    private static final Pattern ADDRESS = Pattern.compile("/user-attachments/assets/([0-9a-f-]{36})");

    private final String url;
    private final String signature = UUID.randomUUID().toString();
    private final Map<String, Server.Response> files = new ConcurrentHashMap<>();

    GitHubUploads(String url) {
        this.url = url;
    }

    /** Returns the address that GitHub puts into the text. */
    public String add(String mediaType, byte[] content) {
        String id = UUID.randomUUID().toString();
        files.put(id, new Server.Response(200, Map.of("Content-Type", mediaType), new String(content, ISO_8859_1)));
        return url + "/user-attachments/assets/" + id;
    }

    String render(String markdown) {
        return ADDRESS.matcher(markdown)
                .results()
                .map(found -> "<img src=\"" + url + SIGNED + "1-" + found.group(1) + ".png?v=4&amp;jwt=" + signature
                        + "\" alt=\"Image\">")
                .collect(joining());
    }

    Optional<Server.Response> handle(Server.Request request) {
        String path = request.uri().getPath();
        Server.Response notFound = Server.Response.text(404, "text/plain", "Not Found");
        if (path.startsWith(SIGNED) && signature.equals(request.query().get("jwt"))) {
            return Optional.of(files.getOrDefault(path.replaceAll("^/signed/1-|\\.png$", ""), notFound));
        }
        return Optional.of(notFound).filter(_ -> path.startsWith("/user-attachments/"));
    }
}
