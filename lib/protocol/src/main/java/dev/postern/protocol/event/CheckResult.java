package dev.postern.protocol.event;

/** How one check ended in the verifier. */
public record CheckResult(String name, boolean passed, long seconds) {}
