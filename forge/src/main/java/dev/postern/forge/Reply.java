package dev.postern.forge;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.Json;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.stream.Stream;

/** @param url where the request ended, after any redirects */
record Reply(URI url, int status, HttpHeaders headers, String body) {
    boolean ok() {
        return status / 100 == 2;
    }

    JsonNode json() {
        return Json.tree(body);
    }

    /** The JSON of a 2xx reply. */
    JsonNode expect(String whatFailedOtherwise) throws RunFailure {
        if (!ok()) {
            throw failure(whatFailedOtherwise);
        }
        return json();
    }

    RunFailure failure(String what) {
        return new RunFailure(what + ": HTTP " + status + " " + explanation());
    }

    /** The server's own words, wherever GitHub, Gitea or a broker puts them. An HTML page has none worth quoting. */
    String explanation() {
        JsonNode json = json();
        if (!json.isObject()) {
            return body.stripLeading().startsWith("<") ? "" : body.strip();
        }
        Stream<JsonNode> details =
                json.path("errors").valueStream().map(error -> error.has("message") ? error.path("message") : error);
        return Stream.concat(Stream.of(json.path("message"), json.path("error")), details)
                .filter(node -> !node.isMissingNode() && !node.isNull())
                .map(node -> node.isTextual() ? node.asText() : node.toString())
                .collect(joining("; "));
    }
}
