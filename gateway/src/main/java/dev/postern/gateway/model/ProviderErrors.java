package dev.postern.gateway.model;

import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells an overload or a rate limit, which passes, from the errors that do not. The providers use much the same words. */
final class ProviderErrors {
    static final int MAX_BYTES = 64 << 10;

    private static final Set<Integer> BUSY_STATUSES = Set.of(429, 500, 502, 503, 504, 529);
    private static final Pattern BUSY_CODE = Pattern.compile(
            "overloaded|rate_limit|slow_down|server_error|api_error|timeout_error|UNAVAILABLE|RESOURCE_EXHAUSTED|INTERNAL");

    /** These come with the status 429 too. */
    private static final Pattern OUT_OF_QUOTA = Pattern.compile(
            "insufficient_quota|credit_balance|spend_limit|spend cap|usage_limit|usage_not_included|Request too large|credits are depleted|PerDay|limit: 0\\b");

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private ProviderErrors() {}

    /** @param status 200 for an error inside a stream */
    static boolean isBusy(int status, String error) {
        return (status == HttpURLConnection.HTTP_OK ? BUSY_CODE.matcher(error).find() : BUSY_STATUSES.contains(status))
                && !isOutOfQuota(error);
    }

    static boolean isOutOfQuota(String error) {
        return OUT_OF_QUOTA.matcher(error).find();
    }

    /** Returns as long as the provider asks for, or else twice as long after each attempt, up to a minute. */
    static Duration pause(HttpURLConnection call, int attempts) {
        Duration wanted = Optional.ofNullable(call.getHeaderField("Retry-After"))
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)).plusMillis(100))
                .orElse(Duration.ofMillis(250L << Math.min(attempts, 10)));
        return Collections.min(List.of(wanted, LONGEST_PAUSE));
    }
}
