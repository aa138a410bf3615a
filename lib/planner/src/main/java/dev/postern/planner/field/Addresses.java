package dev.postern.planner.field;

import dev.postern.common.RunFailure;
import dev.postern.common.net.BaseUrl;
import dev.postern.common.net.Urls;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Rejection;
import java.net.URI;

/** Parses the URLs in a spec. In each method, {@code subject} names the URL in the message. */
public final class Addresses {
    private Addresses() {}

    private interface Parser<T> {
        T parse() throws RunFailure;
    }

    public static URI http(String field, String subject, String text) throws Rejection {
        return parse(field, () -> Urls.http(subject, text));
    }

    /** Parses a URL to which paths are appended. */
    public static URI base(String field, String subject, String text) throws Rejection {
        return parse(field, () -> Urls.base(subject, text));
    }

    public static BaseUrl baseWithQuery(String field, String subject, String text) throws Rejection {
        return parse(field, () -> BaseUrl.parse(subject, text));
    }

    private static <T> T parse(String field, Parser<T> parser) throws Rejection {
        try {
            return parser.parse();
        } catch (RunFailure e) {
            throw new Rejection(Reason.INVALID_URL, field, e.explanation());
        }
    }
}
