package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the courier handles a cancellation that comes after its push has begun. */
class StopTest extends CourierFixture {
    private final CompletableFuture<Server.Response> never = new CompletableFuture<>();

    @AfterEach
    void release() {
        never.complete(new Server.Response(503, Map.of(), ""));
    }

    private static boolean posts(Server.Request request, String step) {
        return request.method().equals("POST") && request.uri().getPath().endsWith(step);
    }

    private Event.Delivery stopAt(String step, GitHubStandIn.Interceptor then) throws IOException {
        github.intercept((request, next) -> {
            if (!posts(request, step)) {
                return next.handle(request);
            }
            run.stopCourier();
            return then.intercept(request, next);
        });
        return run.run(COMMIT);
    }

    private static void assertLeftToTheOperator(Event.Delivery event) {
        assertThat(event.cause()).isEqualTo(Event.Delivery.Cause.LOST);
        assertThat(event.code()).isEqualTo(Event.Delivery.Code.STOPPED_DURING_PUSH);
        assertThat(event.kept().commit()).isNotNull();
    }

    @Test
    void aHealthyForgeStillGetsThePullRequest() throws IOException {
        assertThat(stopAt("git-receive-pack", (request, next) -> next.handle(request))
                        .url())
                .endsWith("/pull/1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"git-receive-pack", "pulls"})
    void nothingIsRetried(String step) throws IOException {
        assertLeftToTheOperator(stopAt(step, (_, _) -> new Server.Response(503, Map.of(), "")));
        assertThat(github.requests())
                .filteredOn(request -> posts(request, step))
                .hasSize(1);
    }

    @Test
    void aPushThatHangsIsNotWaitedFor() throws IOException {
        assertLeftToTheOperator(stopAt("git-receive-pack", (_, _) -> never.join()));
    }

    @Test
    void thePullRequestIsReportedEvenIfLabellingHangs() throws IOException {
        run.labels = List.of("bot");

        Event.Delivery event = stopAt("labels", (_, _) -> never.join());

        assertThat(event.url()).endsWith("/pull/1");
        assertThat(event.reason()).isNull();
    }
}
