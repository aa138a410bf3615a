package dev.postern.agents;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.ActivityReader;
import dev.postern.agents.spi.AgentCli;
import dev.postern.protocol.event.Activity;
import java.util.List;
import java.util.Optional;

/**
 * Reads the output of any of the CLIs, whose event formats do not overlap. It is not told which CLI is running, because
 * the command of {@code exec} may start any of them. An instance follows one stream.
 */
public final class ActivityParser {
    private final List<ActivityReader> readers =
            AgentClis.ALL.stream().map(AgentCli::newActivityReader).toList();

    public List<Activity> parse(JsonNode event) {
        return readers.stream()
                .map(reader -> reader.read(event))
                .filter(activities -> !activities.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** See {@link ActivityReader#messageFragment}. */
    public Optional<String> messageFragment(JsonNode event) {
        return readers.stream()
                .flatMap(reader -> reader.messageFragment(event).stream())
                .findFirst();
    }
}
