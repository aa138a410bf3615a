package dev.postern.archive.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.archive.console.access.Viewer;
import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.Format;
import dev.postern.archive.console.view.LiveRegions;
import dev.postern.archive.console.view.Page;
import dev.postern.protocol.archive.ConsoleHttp;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request of a browser, and the ways to answer it. */
record Visit(Context request, @Nullable Viewer knownViewer) {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);
    private static final String HTML = "text/html; charset=utf-8";

    Viewer viewer() {
        return requireNonNull(knownViewer);
    }

    /** Empty for someone who has signed in with the forge. */
    Optional<Viewer.Namespace> namespace() {
        return knownViewer instanceof Viewer.Namespace namespace ? Optional.of(namespace) : Optional.empty();
    }

    /** Returns the request's address, without its empty parameters and without the version of the live regions. */
    Address address() {
        Address address = new Address(request.path(), new TreeMap<>());
        for (String name : request.queryParamMap().keySet()) {
            address = address.with(name, request.queryParam(name));
        }
        return address.with(LiveRegions.VERSION, null);
    }

    boolean isFromScript() {
        return request.header("HX-Request") != null;
    }

    /**
     * @param template gets the parameters {@code page} and {@code view}
     * @param regions the templates, in the page's folder, of the parts that it keeps current
     */
    void sendPage(String title, String template, Object view, int refreshSeconds, String... regions) {
        SequencedMap<String, String> html = new LinkedHashMap<>();
        Stream.of(regions).forEach(region -> html.put(region, render(template + "/" + region, Map.of("view", view))));
        LiveRegions live = new LiveRegions(address(), html, refreshSeconds);
        String known = isFromScript() ? request.queryParam(LiveRegions.VERSION) : null;
        if (known == null) {
            sendFragment(
                    template + "/page",
                    Map.of(
                            "view",
                            view,
                            "page",
                            new Page(
                                    title,
                                    address(),
                                    knownViewer,
                                    message(ConsoleHttp.NOTICE),
                                    message(ConsoleHttp.ERROR),
                                    live)));
        } else if (known.equals(live.version())) {
            sendNoChange();
        } else if (!live.hasRegionsOf(known)) {
            // The page was an error, such as that of a run that had no record yet.
            request.header("HX-Refresh", "true");
        } else {
            sendFragment("changedRegions", Map.of("live", live, "known", known));
        }
    }

    void sendFragment(String template, Map<String, Object> parameters) {
        send(HTML, render(template, parameters).getBytes(UTF_8));
    }

    void sendNoChange() {
        request.status(HttpStatus.NO_CONTENT);
    }

    void send(String type, byte[] body) {
        if (request.header(ConsoleHttp.CONTENT_TYPE.header()) == null) {
            request.contentType(type);
        } else {
            request.contentType("application/octet-stream").header(ConsoleHttp.CONTENT_TYPE.header(), type);
        }
        request.result(body);
    }

    private String message(ConsoleHttp kind) {
        return Optional.ofNullable(request.header(kind.header()))
                .map(text -> Format.text(URLDecoder.decode(text, UTF_8)))
                .orElse("");
    }

    private static String render(String template, Map<String, Object> parameters) {
        StringOutput output = new StringOutput();
        TEMPLATES.render(template + ".jte", parameters, output);
        return output.toString();
    }
}
