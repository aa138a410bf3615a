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

    public static URI http(String field, String subject, String text) throws Rejection {
        try {
            return Urls.http(subject, text);
        } catch (RunFailure e) {
            throw new Rejection(Reason.INVALID_URL, field, e.explanation());
        }
    }

    /** For a URL to which paths are appended. */
    public static URI base(String field, String subject, String text) throws Rejection {
        try {
            return Urls.base(subject, text);
        } catch (RunFailure e) {
            throw new Rejection(Reason.INVALID_URL, field, e.explanation());
        }
    }

    public static BaseUrl baseWithQuery(String field, String subject, String text) throws Rejection {
        try {
            return BaseUrl.parse(subject, text);
        } catch (RunFailure e) {
            throw new Rejection(Reason.INVALID_URL, field, e.explanation());
        }
    }
}
