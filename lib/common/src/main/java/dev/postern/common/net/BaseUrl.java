package dev.postern.common.net;

import dev.postern.common.RunFailure;
import java.net.URI;

/** The address of an API whose server may want a query with each request, as Azure does with {@code api-version}. */
public record BaseUrl(URI root, String query) {
    public static BaseUrl parse(String field, String text) throws RunFailure {
        String query = Urls.http(field, text.strip()).getRawQuery();
        return query == null
                ? new BaseUrl(Urls.base(field, text), "")
                : new BaseUrl(Urls.base(field, text.substring(0, text.indexOf('?'))), query);
    }

    /** @param target a path, which may have a query of its own */
    public URI resolve(String target) {
        return URI.create(root + target + (query.isEmpty() ? "" : (target.contains("?") ? "&" : "?") + query));
    }
}
