package dev.postern.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * From init to the supervisor.
 *
 * @param start the commit that the delivered clone starts at; null without delivery
 * @param tokens the git tokens of a run without delivery, by variable
 */
public record Handover(@Nullable String start, Map<String, String> tokens) {}
