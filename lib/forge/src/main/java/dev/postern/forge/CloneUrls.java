package dev.postern.forge;

import static java.util.Objects.requireNonNullElse;

import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and converts clone URLs. */
public final class CloneUrls {
    /** Both of git's forms: {@code git@host:path} and {@code ssh://git@host:port/path}. */
    private static final Pattern SSH =
            Pattern.compile("(?:ssh://(?:[\\w.-]+@)?([\\w.-]+)(?::\\d+)?/|[\\w.-]+@([\\w.-]+):/?)([\\w.~/-]+)");

    private CloneUrls() {}

    /** For a forge whose paths are always {@code owner/name}. Earlier segments are the path below which it is served. */
    public static Optional<RepoName> lastTwoSegments(URI cloneUrl) {
        List<String> segments = List.of(
                cloneUrl.getRawPath().replaceFirst("(\\.git)?(?<!/)/*+$", "").split("/"));
        return RepoName.parse(String.join("/", segments.subList(Math.max(0, segments.size() - 2), segments.size())));
    }

    /** Returns the HTTPS URL that an SSH address usually corresponds to; empty for any other text. */
    public static Optional<String> fromSsh(String address) {
        return Optional.of(SSH.matcher(address))
                .filter(Matcher::matches)
                .map(ssh -> "https://" + requireNonNullElse(ssh.group(1), ssh.group(2)) + "/" + ssh.group(3));
    }

    /** The same, but on the server of a known repository it takes the scheme, the port and the path prefix from there. */
    public static Optional<String> fromSsh(String address, URI known) {
        String sameServer = "https://" + known.getHost() + "/";
        String prefix = known.toString().replaceFirst("[^/]+/[^/]+/*$", "");
        return fromSsh(address)
                .map(url -> url.regionMatches(true, 0, sameServer, 0, sameServer.length())
                                && lastTwoSegments(known).isPresent()
                        ? prefix + url.substring(sameServer.length())
                        : url);
    }
}
