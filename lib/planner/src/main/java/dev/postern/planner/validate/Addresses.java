package dev.postern.planner.validate;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import java.net.URI;
import java.util.Optional;

/** The addresses that a run is given, checked. */
public final class Addresses {

    private Addresses() {}

    public static URI http(String field, String what, String text) throws Refusal {
        try {
            return Urls.http(what, text);
        } catch (RunFailure e) {
            throw new Refusal(Reason.INVALID_URL, field, e.explanation());
        }
    }

    public static URI base(String field, String what, String text) throws Refusal {
        try {
            return Urls.base(what, text);
        } catch (RunFailure e) {
            throw new Refusal(Reason.INVALID_URL, field, e.explanation());
        }
    }

    public static Optional<URI> api(DeliverySpec.PullRequest pullRequest) throws Refusal {
        Optional<String> named = RunRequest.given(pullRequest.apiUrl());
        return named.isEmpty()
                ? Optional.empty()
                : Optional.of(base("delivery.pullRequest.apiUrl", "delivery.pullRequest.apiUrl", named.get()));
    }
}
