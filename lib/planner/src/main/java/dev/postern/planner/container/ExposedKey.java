package dev.postern.planner.container;

/**
 * A key of {@code agent-secrets} that untrusted code can read.
 *
 * @param exposedAs the variable or the header that carries it
 * @param field the recipe's field that asks for it
 */
public record ExposedKey(String key, String exposedAs, String field) {}
