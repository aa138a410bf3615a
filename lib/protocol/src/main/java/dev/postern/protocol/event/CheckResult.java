package dev.postern.protocol.event;

public record CheckResult(String name, boolean passed, long seconds) {}
