package dev.postern.protocol.remote;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A repository's path on its forge, such as {@code acme/app} or {@code acme/platform/app}. Every segment is safe to put
 * into the path of a URL.
 *
 * @param owner everything before the last slash: a user, an organization, or nested groups
 */
public record RepoName(String owner, String name) {
    private static final Pattern SEGMENT = Pattern.compile("(?!\\.\\.?$)[\\w.-]+");

    /** Returns empty unless the path has at least two segments, and all of them are valid. */
    public static Optional<RepoName> parse(String path) {
        int lastSlash = path.lastIndexOf('/');
        return lastSlash >= 0 && Stream.of(path.split("/", -1)).allMatch(SEGMENT.asMatchPredicate())
                ? Optional.of(new RepoName(path.substring(0, lastSlash), path.substring(lastSlash + 1)))
                : Optional.empty();
    }

    /** Stands for all repositories of an owner. {@link #parse} never returns such a name, so no user can write one. */
    public static RepoName allOf(String owner) {
        return new RepoName(owner, "*");
    }

    public boolean standsForAll() {
        return name.equals("*");
    }

    public boolean hasNestedOwner() {
        return owner.contains("/");
    }

    /** Compares as forges do, ignoring letter case. */
    public boolean is(String path) {
        return toString().equalsIgnoreCase(path);
    }

    @Override
    public String toString() {
        return owner + "/" + name;
    }
}
