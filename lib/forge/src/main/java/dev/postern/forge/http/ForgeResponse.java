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
    private static final Pattern RATE_LIMIT = Pattern.compile("(?i)rate limit|abuse detection|submitted too quickly");

    /** How long to wait after a rate limit whose response does not say. */
    private static final Duration DEFAULT_RATE_LIMIT_WAIT = Duration.ofMinutes(1);

    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode json() {
        return Json.parseTree(body);
    }

    /** Throws on a 401, so that the credential session can retry with a new credential. */
    public ForgeResponse unlessUnauthorized(String what) throws RunFailure {
        if (status == 401) {
            throw failure(what);
        }
        return this;
    }

    /** Throws on a failure that a retry may overcome, and leaves any other to the caller. */
    public ForgeResponse unlessTransient(String what) throws TransientFailure {
        if (!ok() && failure(what) instanceof TransientFailure failure) {
            throw failure;
        }
        return this;
    }

    /** Returns the JSON of a 2xx response, and throws for any other. */
    public JsonNode expect(String whatFailedOtherwise) throws RunFailure {
        if (!ok()) {
            throw failure(whatFailedOtherwise);
        }
        return json();
    }

    /** Returns a failure whose type says whether to retry. */
    public RunFailure failure(String what) {
        String reason =
                (what + ": HTTP " + status + " " + explanation()).strip().replaceFirst("\\.$", "");
        Optional<Duration> retryAfter =
                number("retry-after").map(Duration::ofSeconds).or(this::untilQuotaResets);
        if (status == 429
                || (status == 403 && retryAfter.isPresent())
                || ((status == 403 || status == 422) && RATE_LIMIT.matcher(body).find())) {
            return new TransientFailure(reason, retryAfter.orElse(DEFAULT_RATE_LIMIT_WAIT));
        }
        if (status >= 500 || status == 408) {
            return new TransientFailure(reason, retryAfter.orElse(Duration.ZERO));
        }
        return switch (status) {
            case 401 -> new Unauthorized(reason);
            case 403 ->
                new Denied(reason
                        + headers.firstValue("X-Accepted-GitHub-Permissions")
                                .map(needed -> " (the request needs " + needed + ")")
                                .orElse(""));
            case 404 -> new Denied(reason);
            default -> new RunFailure(reason);
        };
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

    /** Returns the server's error message, from any of the usual fields. An HTML page is not quoted. */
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
