package dev.postern.protocol.archive;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the console shows of an object in the cluster. The operator sends these, so the archive needs no right to read any object.
 *
 * @param condition the type of the condition that is true; empty if no operator has processed the present spec
 * @param details the fields of its kind that hold no credential
 */
public record ResourceSummary(Key key, String condition, String reason, String message, JsonNode details) {

    /** @param kind as in the object's manifest */
    public record Key(String namespace, String kind, String name) {}

    /**
     * All the objects that exist.
     *
     * @param namespace null for all
     */
    public record Inventory(@Nullable String namespace, List<Key> keys) {}
}
