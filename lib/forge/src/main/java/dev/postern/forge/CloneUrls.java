package dev.postern.forge;

import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Reads a repository's path from its clone URL. */
public final class CloneUrls {
    private CloneUrls() {}

    /** For a forge whose paths are always {@code owner/name}. Earlier segments are the path below which it is served. */
    public static Optional<RepoName> lastTwoSegments(URI cloneUrl) {
        List<String> segments = List.of(
                cloneUrl.getRawPath().replaceFirst("(\\.git)?(?<!/)/*+$", "").split("/"));
        return RepoName.parse(String.join("/", segments.subList(Math.max(0, segments.size() - 2), segments.size())));
    }
}
