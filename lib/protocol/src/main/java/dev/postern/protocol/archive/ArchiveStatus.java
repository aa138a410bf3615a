package dev.postern.protocol.archive;

import org.jspecify.annotations.Nullable;

/**
 * Which database the archive uses, and whether it can write to it.
 *
 * @param database SQLite or PostgreSQL
 * @param writeProblem why the last write failed; null if it succeeded
 */
public record ArchiveStatus(String database, @Nullable String writeProblem) {}
