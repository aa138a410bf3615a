package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;

/** Reads the fields that issues, pull requests, comments and reviews have in common. */
public final class RestJson {
    private RestJson() {}

    public static Instant time(JsonNode item, String field) {
        return OffsetDateTime.parse(item.path(field).asText()).toInstant();
    }

    /** Returns the empty string if the forge names no author. */
    public static String author(JsonNode item) {
        return item.at("/user/login").asText("");
    }

    public static String body(JsonNode item) {
        return item.path("body").asText("");
    }
}
