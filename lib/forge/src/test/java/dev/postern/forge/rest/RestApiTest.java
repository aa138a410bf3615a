package dev.postern.forge.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.Server;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the shared REST layer does, on each kind of forge. */
class RestApiTest {
    private static final String ETAG = "\"unchanged\"";

    private static IssueTracker tracker(Server server, String apiPath) throws RunFailure {
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        CredentialSession session = Forges.credentials(
                        http, _ -> Optional.empty(), new SecretMasker(), new Retries(Instant.EPOCH, _ -> {}))
                .sessionUsing(new Credential("bot", "token"));
        return Forges.issueTracker(
                http,
                ForgeKinds.reference(URI.create(server.url() + apiPath), "acme/app")
                        .orElseThrow(),
                session);
    }

    /** Lists no issues, and has an open pull request of every number. */
    private static Server.Response withEtag(Server.Request request) {
        if (request.header("If-None-Match").equals(ETAG)) {
            return new Server.Response(304, Map.of(), "");
        }
        String body =
                request.uri().getPath().endsWith("/issues") ? "[]" : "{\"state\":\"open\",\"head\":{\"sha\":\"abc\"}}";
        return new Server.Response(200, Map.of("ETag", ETAG), body);
    }

    private static List<Map<String, Object>> issues(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(number -> Map.<String, Object>of(
                        "number",
                        number,
                        "updated_at",
                        "2026-01-01T00:00:00Z",
                        "state",
                        "open",
                        "created_at",
                        "2026-01-01T00:00:00Z",
                        "labels",
                        List.of(Map.of("name", "agent"))))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/v3", "/gitea/api/v1"})
    void asksConditionallyForWhatItHasSeen(String apiPath) throws RunFailure {
        try (Server server = new Server(RestApiTest::withEtag)) {
            PullRequestFeedback pullRequests = tracker(server, apiPath).pullRequests();

            for (int i = 0; i < 3; i++) {
                assertThat(pullRequests.findOpen(7).orElseThrow().headCommit()).isEqualTo("abc");
            }

            assertThat(server.requests())
                    .filteredOn(request -> request.uri().getPath().equals(apiPath + "/repos/acme/app/pulls/7"))
                    .extracting(request -> request.header("If-None-Match"))
                    .containsExactly("", ETAG, ETAG);
        }
    }

    @Test
    void dropsTheResponsesThatWereUsedLongestAgo() throws RunFailure {
        ResponseCache cache = new ResponseCache();
        List<Boolean> conditional = new ArrayList<>();
        HttpHeaders headers = HttpHeaders.of(Map.of("ETag", List.of(ETAG)), (_, _) -> true);
        ResponseCache.Sender sender = request -> {
            conditional.add(request.headers().containsKey("If-None-Match"));
            return new ForgeResponse(request.url(), 200, headers, "x".repeat(1000));
        };
        int last = ResponseCache.MAX_CHARS / 1000;
        for (int number = 0; number <= last; number++) {
            cache.get(URI.create("/pulls/" + number), sender);
        }
        conditional.clear();

        cache.get(URI.create("/pulls/0"), sender);
        cache.get(URI.create("/pulls/" + last), sender);

        assertThat(conditional).containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource({"/api/v3, 100, 3", "/api/v1, 30, 10"})
    void readsEveryPageOfTheSizeThatTheServerChooses(String apiPath, int pageSize, int lastPageAsked)
            throws RunFailure {
        try (Server server = new Server(request -> {
            int page = Integer.parseInt(request.query().getOrDefault("page", "1"));
            return Server.Response.json(200, issues((page - 1) * pageSize, Math.min(page * pageSize, 250)));
        })) {
            assertThat(tracker(server, apiPath).listLabelled("agent")).hasSize(250);
            assertThat(server.requests().getLast().query()).containsEntry("page", Integer.toString(lastPageAsked));
        }
    }

    @Test
    void stopsAtAnEndpointThatIgnoresPaging() throws RunFailure {
        try (Server server = new Server(_ -> Server.Response.json(200, issues(0, 3)))) {
            assertThat(tracker(server, "/api/v1").listLabelled("agent")).hasSize(3);
            assertThat(server.requests()).hasSize(2);
        }
    }

    @Test
    void givesUpOnAListThatWouldFillTheHeap() throws RunFailure {
        String text = "x".repeat(4_000_000);
        try (Server server = new Server(request ->
                Server.Response.json(200, List.of(Map.of("id", request.query().get("page"), "body", text))))) {
            assertThatThrownBy(() -> tracker(server, "/api/v1").comments().listSince(Instant.EPOCH))
                    .hasMessageContainingAll("/issues/comments", "50,000,000 characters");
            assertThat(server.requests()).hasSize(13);
        }
    }

    @ParameterizedTest
    @CsvSource({"/api/v3, state", "/api/v1, status"})
    void aFailedStatusSaysWhereItsDetailsAre(String apiPath, String outcomeField) throws RunFailure {
        List<Map<String, String>> statuses = List.of(
                Map.of(
                        outcomeField,
                        "failure",
                        "context",
                        "lint",
                        "description",
                        "too long",
                        "target_url",
                        "https://ci.example/7"),
                Map.of(outcomeField, "error", "context", "test", "description", "crashed"));
        try (Server server = new Server(_ -> Server.Response.json(200, Map.of("statuses", statuses)))) {
            List<PullRequestFeedback.FailedCheck> failed = tracker(server, apiPath)
                    .pullRequests()
                    .checks("abc")
                    .getLast()
                    .run()
                    .failed();

            assertThat(failed)
                    .map(check -> check.text().run())
                    .containsExactly(
                            "The check lint failed: too long\nIts details are at https://ci.example/7",
                            "The check test failed: crashed");
        }
    }
}
