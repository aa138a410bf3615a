package dev.postern.protocol.plan;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A repository's {@code owner/name} on a forge. Both parts are safe as segments of a URL's path. */
public record RepoName(String owner, String name) {
    private static final String SEGMENT = "(?!\\.\\.?(?:/|$))([\\w.-]+)";
    private static final Pattern FULL_NAME = Pattern.compile(SEGMENT + "/" + SEGMENT);

    public static Optional<RepoName> parse(String fullName) {
        Matcher parts = FULL_NAME.matcher(fullName);
        return parts.matches() ? Optional.of(new RepoName(parts.group(1), parts.group(2))) : Optional.empty();
    }

    /** From the last two segments of a clone URL, since a forge may be served below a path. */
    public static Optional<RepoName> of(URI url) {
        List<String> path =
                List.of(url.getRawPath().replaceFirst("(\\.git)?(?<!/)/*+$", "").split("/"));
        return parse(String.join("/", path.subList(Math.max(0, path.size() - 2), path.size())));
    }

    /** Forges ignore letter case in these names. */
    public boolean is(String fullName) {
        return toString().equalsIgnoreCase(fullName);
    }

    @Override
    public String toString() {
        return owner + "/" + name;
    }
}
