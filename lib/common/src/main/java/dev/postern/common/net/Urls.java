package dev.postern.common.net;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Validates URLs that users write. A failure message never quotes the URL, in case it contains a password. */
public final class Urls {
    private static final int MAX_CHARS = 8192;

    private Urls() {}

    /** For a redirect whose target a request names. A browser takes a path that begins with two slashes, or a slash and a backslash, for another site. */
    public static String localPathOrRoot(@Nullable String path) {
        return path != null && path.matches("/(?!/)[!-~&&[^\\\\]]{0,2000}") ? path : "/";
    }

    public static URI http(String field, String text) throws RunFailure {
        URI url = parse(field, text);
        if (url.getRawUserInfo() != null) {
            throw new RunFailure(field + " must not hold a user name or password: keep tokens in agent-secrets");
        }
        return url;
    }

    /** A proxy's address may lack the scheme, and may have a user name and a password. */
    public static URI proxy(String field, String text) throws RunFailure {
        return parse(field, text.contains("://") ? text.strip() : "http://" + text.strip());
    }

    private static URI parse(String field, String text) throws RunFailure {
        if (text.length() > MAX_CHARS) {
            throw new RunFailure(field + " is " + Text.pastLimit(MAX_CHARS, "characters"));
        }
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new RunFailure(field + " is not a URL: " + e.getReason());
        }
        if (!Set.of("http", "https").contains(Origin.of(url).scheme()) || url.getHost() == null) {
            throw new RunFailure(field + " must be an http or https URL");
        }
        return url;
    }

    /** Parses a URL to which paths will be appended, and removes its trailing slashes. */
    public static URI base(String field, String text) throws RunFailure {
        URI url = http(field, text.strip().replaceFirst("(?<!/)/++$", ""));
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new RunFailure(field + " must not have a query or a fragment");
        }
        return url;
    }
}
