package dev.postern.protocol;

/** The branch that a run delivers, and the one that its pull request goes into. */
public record Branches(String head, String base) {}
