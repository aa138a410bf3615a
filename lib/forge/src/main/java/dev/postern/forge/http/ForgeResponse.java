package dev.postern.forge.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** @param url where the request ended, after any redirects */
public record ForgeResponse(URI url, int status, HttpHeaders headers, String body) {
    private static final Pattern RATE_LIMIT = Pattern.compile("(?i)rate limit|abuse detection");

    /** What GitHub asks for when it names no time. */
    private static final Duration DEFAULT_PAUSE = Duration.ofMinutes(1);

    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode json() {
        return Json.parseTree(body);
    }

    /** For a caller that judges the other statuses itself, and leaves a 401 to its lease. */
    public ForgeResponse unlessUnauthorized(String what) throws RunFailure {
        if (status == 401) {
            throw failure(what);
        }
        return this;
    }

    /** For a caller that can do without what it asked for, unless a later attempt may get it. */
    public ForgeResponse unlessTransient(String what) throws TransientFailure {
        if (!ok() && failure(what) instanceof TransientFailure passing) {
            throw passing;
        }
        return this;
    }

    /** The JSON of a 2xx reply. */
    public JsonNode expect(String whatFailedOtherwise) throws RunFailure {
        if (!ok()) {
            throw failure(whatFailedOtherwise);
        }
        return json();
    }

    /** Of the type that says whether to try again. */
    public RunFailure failure(String what) {
        String reason = (what + ": HTTP " + status + " " + explanation()).strip();
        Optional<Duration> asked =
                number("retry-after").map(Duration::ofSeconds).or(this::untilQuotaResets);
        if (status == 429
                || (status == 403
                        && (asked.isPresent() || RATE_LIMIT.matcher(body).find()))) {
            return new TransientFailure(reason, asked.orElse(DEFAULT_PAUSE));
        }
        if (status >= 500 || status == 408) {
            return new TransientFailure(reason, asked.orElse(Duration.ZERO));
        }
        return status == 401 ? new Unauthorized(reason) : new RunFailure(reason);
    }

    private Optional<Duration> untilQuotaResets() {
        return number("x-ratelimit-remaining")
                .filter(remaining -> remaining == 0)
                .flatMap(_ -> number("x-ratelimit-reset"))
                .map(reset -> Duration.between(Instant.now(), Instant.ofEpochSecond(reset)))
                .map(wait -> wait.isPositive() ? wait : Duration.ofSeconds(1));
    }

    private Optional<Long> number(String header) {
        return headers.firstValue(header)
                .filter(value -> value.matches("\\d{1,12}"))
                .map(Long::valueOf);
    }

    /** The server's own words, wherever GitHub, Gitea or a broker puts them. An HTML page has none worth quoting. */
    public String explanation() {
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
