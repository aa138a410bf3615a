package dev.postern.archive.console;

import static java.util.Objects.requireNonNull;

import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** The style sheet, the scripts and the icon. They hold no data, so anyone may fetch them. */
final class Assets {
    private record Asset(String resource, String type) {}

    private static final Map<String, Asset> BY_NAME = Map.of(
            "console.css", new Asset("/console/console.css", "text/css; charset=utf-8"),
            "console.js", new Asset("/console/console.js", "text/javascript; charset=utf-8"),
            "icon.svg", new Asset("/console/icon.svg", "image/svg+xml"),
            "htmx.js",
                    new Asset(
                            "/META-INF/resources/webjars/htmx.org/2.0.8/dist/htmx.min.js",
                            "text/javascript; charset=utf-8"));

    private Assets() {}

    static void send(Visit visit) throws IOException {
        Asset asset = Optional.ofNullable(BY_NAME.get(visit.request().pathParam("name")))
                .orElseThrow(() -> new NotFoundResponse("There is no such file."));
        try (InputStream content = requireNonNull(Assets.class.getResourceAsStream(asset.resource()))) {
            visit.request().header("Cache-Control", "max-age=300");
            visit.send(asset.type(), content.readAllBytes());
        }
    }
}
