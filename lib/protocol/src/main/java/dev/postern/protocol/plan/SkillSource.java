package dev.postern.protocol.plan;

/**
 * An entry of the recipe's {@code skills}.
 *
 * @param description how messages refer to it, such as "the ConfigMap review-skills"
 * @param root the clone or the mounted ConfigMap, which no link may lead out of
 * @param path the folder below the root; empty for the root itself
 */
public record SkillSource(String description, String root, String path) {}
