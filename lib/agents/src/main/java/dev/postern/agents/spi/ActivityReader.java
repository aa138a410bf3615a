package dev.postern.agents.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.event.Activity;
import java.util.List;
import java.util.Optional;

/** Turns one CLI's events into activities. An instance follows one stream. */
@FunctionalInterface
public interface ActivityReader {
    /** Returns nothing for an event that is not in this CLI's format. */
    List<Activity> read(JsonNode event);

    /** The event's text, if it is one piece of a message that the CLI prints in pieces. */
    default Optional<String> messageFragment(JsonNode event) {
        return Optional.empty();
    }
}
