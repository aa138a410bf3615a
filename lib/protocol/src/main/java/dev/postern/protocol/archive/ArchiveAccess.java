package dev.postern.protocol.archive;

import dev.postern.common.text.Json;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one container of a run reaches the archive. It gets this in a variable that it passes on to no other process.
 *
 * @param token writes this container's log, and for the courier also the kept work
 * @param downloadToken reads the work that a redelivery is for; null in any other run
 */
public record ArchiveAccess(URI url, String token, @Nullable String downloadToken) {
    public static final String VARIABLE = "POSTERN_ARCHIVE";

    /** The audience of the ServiceAccount tokens that the archive accepts. The API server accepts none of them. */
    public static final String AUDIENCE = "postern-archive";

    /** In each namespace, the ServiceAccount whose tokens read that namespace's records. */
    public static final String READER = "postern-reader";

    /** For each log, and for the kept work. */
    public static final long MAX_PART_BYTES = 256L << 20;

    /** For one request that adds to a log. */
    public static final int MAX_APPEND_BYTES = 1 << 20;

    public static Optional<ArchiveAccess> in(Map<String, String> environment) {
        return Optional.ofNullable(environment.get(VARIABLE)).flatMap(json -> Json.parse(json, ArchiveAccess.class));
    }

    /** The tokens are left out, so that they cannot reach a log. */
    @Override
    public String toString() {
        return "ArchiveAccess[" + url + "]";
    }
}
