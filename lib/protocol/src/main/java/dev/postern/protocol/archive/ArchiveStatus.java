package dev.postern.protocol.archive;

import org.jspecify.annotations.Nullable;

/**
 * @param database SQLite or PostgreSQL
 * @param writeProblem why the last write failed; null if it succeeded
 */
public record ArchiveStatus(String database, @Nullable String writeProblem) {}
