package dev.postern.operator.render;

import dev.postern.crds.Api;
import dev.postern.crds.DeliverySpec;
import dev.postern.protocol.Origin;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.Set;

/** The addresses that a run may be given. A refusal never quotes one, in case it holds a password. */
final class Urls {
    static final String GITHUB = "github.com";
    static final URI GITHUB_API = URI.create("https://api.github.com");

    private Urls() {}

    static URI http(String field, String text) throws Refusal {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new Refusal("InvalidUrl", field + " is not a URL: " + e.getReason());
        }
        if (!Set.of("http", "https").contains(Origin.of(url).scheme()) || url.getHost() == null) {
            throw new Refusal("InvalidUrl", field + " must be an http or https URL");
        }
        if (url.getRawUserInfo() != null) {
            throw new Refusal(
                    "InvalidUrl", field + " must not hold a user name or password: keep tokens in " + Api.SECRET);
        }
        return url;
    }

    /** One to which paths are appended. */
    static URI base(String field, String text) throws Refusal {
        URI url = http(field, text.strip().replaceFirst("/+$", ""));
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new Refusal("InvalidUrl", field + " must not have a query or a fragment");
        }
        return url;
    }

    static Optional<URI> api(DeliverySpec.PullRequest pullRequest) throws Refusal {
        Optional<String> named = Run.given(pullRequest.apiUrl());
        return named.isEmpty() ? Optional.empty() : Optional.of(base("delivery.pullRequest.apiUrl", named.get()));
    }
}
