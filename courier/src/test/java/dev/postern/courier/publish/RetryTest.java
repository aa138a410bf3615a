package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the courier handles transient failures and rate limits of the forge. */
class RetryTest extends CourierFixture {
    private static boolean isOpening(Server.Request request) {
        return request.method().equals("POST") && request.uri().getPath().endsWith("/pulls");
    }

    private static boolean isPush(Server.Request request) {
        return request.uri().getPath().endsWith("/git-receive-pack");
    }

    private static Server.Response limited(int status, Map<String, String> headers) {
        return new Server.Response(status, headers, "{\"message\": \"You have exceeded a secondary rate limit\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"push", "open"})
    void aWriteWhoseResponseWasLostIsNotRepeated(String step) throws IOException {
        run.branches = new Branches("fix/it", "main");
        interceptOnce(step.equals("push") ? RetryTest::isPush : RetryTest::isOpening, (request, next) -> {
            next.handle(request);
            throw new IOException("lost");
        });

        assertThat(run.run(COMMIT).url())
                .isEqualTo(github.pulls().all().getFirst().url());
        assertThat(github.requests())
                .filteredOn(request -> isPush(request) || isOpening(request))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"push", "open"})
    void obeysRetryAfterOnA403WithQuotaLeft(String step) throws IOException {
        List<Instant> attempts = new CopyOnWriteArrayList<>();
        Predicate<Server.Request> target = step.equals("push") ? RetryTest::isPush : RetryTest::isOpening;
        interceptOnce(
                request -> target.test(request) && attempts.add(Instant.now()),
                (_, _) -> limited(403, Map.of("Retry-After", "1", "X-RateLimit-Remaining", "4000")));

        assertThat(run.run(COMMIT).url()).isNotNull();
        assertThat(attempts.get(1)).isAfterOrEqualTo(attempts.get(0).plusSeconds(1));
    }

    @Test
    void aLimitThatOutlastsTheTimeoutFailsAtOnceAndTheWorkIsKept() throws IOException {
        String reset = Long.toString(Instant.now().plusSeconds(3600).getEpochSecond());
        interceptOnce(
                RetryTest::isOpening,
                (_, _) -> limited(403, Map.of("X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)));

        Event.Delivery event = run.run(COMMIT);

        assertThat(event.reason()).contains("HTTP 403", "rate limit");
        assertThat(event.kept().commit()).isNotNull();
    }

    @Test
    void aForgeThatStaysDownFailsAtTheTimeoutWithItsLastResponse() throws IOException {
        run.timeoutSeconds = 8;
        github.intercept(
                (request, next) -> isPush(request) ? new Server.Response(503, Map.of(), "") : next.handle(request));

        assertFailedAndUntouched(run.run(COMMIT), "the push failed", "HTTP 503");
        assertThat(github.requests()).filteredOn(RetryTest::isPush).hasSizeBetween(2, 12);
    }

    @Test
    void aPermanentErrorIsNotRetried() throws IOException {
        interceptOnce(
                RetryTest::isOpening,
                (_, _) -> Server.Response.json(
                        403, Map.of("message", "Resource not accessible by personal access token")));

        assertThat(run.run(COMMIT).reason()).contains("Resource not accessible");
    }

    @ParameterizedTest
    @ValueSource(strings = {"push", "open"})
    void anAppTokenThatExpiresIsMintedOnceMore(String step) throws IOException {
        run.useApp();
        interceptOnce(step.equals("push") ? RetryTest::isPush : RetryTest::isOpening, (request, next) -> {
            github.apps().revoke(github.apps().tokens().getLast());
            return next.handle(request);
        });

        assertThat(run.run(COMMIT).url()).isNotNull();
        assertThat(github.apps().grants()).hasSize(3).allMatch(GitHubApps.Grant::revoked);
    }

    @Test
    void aFailureToLabelDoesNotLoseThePullRequestOrTheReviewers() throws IOException {
        run.labels = List.of("bot");
        run.reviewers = List.of("octo", "acme/platform");
        interceptOnce(request -> request.uri().getPath().endsWith("/labels"), (request, next) -> {
            next.handle(request);
            return Server.Response.json(422, Map.of("message", "Validation Failed"));
        });

        Event.Delivery event = run.run(COMMIT);

        assertThat(event.url()).isNotNull();
        assertThat(event.reason()).isEqualTo("could not add the labels [bot]: HTTP 422 Validation Failed");
        assertThat(github.requests().getLast().text())
                .isEqualTo("{\"reviewers\":[\"octo\"],\"team_reviewers\":[\"platform\"]}");
    }

    @Test
    void aPullRequestWaitsUntilGitHubSeesThePush() throws IOException {
        interceptOnce(
                request -> request.method().equals("POST")
                        && request.uri().getPath().endsWith("/pulls"),
                (_, _) -> Server.Response.json(
                        422,
                        Map.of(
                                "message",
                                "Validation Failed",
                                "errors",
                                List.of(Map.of("message", "No commits between main and agent/run")))));

        assertThat(run.run(COMMIT).url()).isNotNull();
    }
}
