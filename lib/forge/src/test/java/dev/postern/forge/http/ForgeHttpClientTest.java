package dev.postern.forge.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.kit.Server;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeHttpClientTest {
    private static final int CALLS = 100;

    @Test
    @Timeout(120)
    void aForgeThatHangsHoldsUpNoCallToAnother() throws Exception {
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        CountDownLatch allArrived = new CountDownLatch(CALLS);
        Semaphore mayAnswer = new Semaphore(0);
        try (Server hanging = new Server(_ -> {
                    allArrived.countDown();
                    mayAnswer.acquireUninterruptibly();
                    return Server.Response.json(200, "late");
                });
                Server working = new Server(request -> Server.Response.json(200, request.header("Authorization")));
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<String>> stuck = submitAll(threads, http, hanging);
            allArrived.await();

            List<Future<String>> answered = submitAll(threads, http, working);

            for (int i = 0; i < CALLS; i++) {
                assertThat(answered.get(i).get()).isEqualTo("token " + i);
            }
            assertThat(stuck).noneMatch(Future::isDone);
            mayAnswer.release(CALLS);
        }
    }

    private static List<Future<String>> submitAll(ExecutorService threads, ForgeHttpClient http, Server server) {
        return IntStream.range(0, CALLS)
                .mapToObj(i -> ForgeRequest.get(URI.create(server.url())).authorized("token " + i))
                .map(request -> threads.submit(() -> http.send(request).json().asText()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a%zz", "/a b", "urn:example:a"})
    void aRedirectToNoValidAddressIsAFailureWithItsCause(String location, @TempDir Path folder) throws RunFailure {
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        try (Server server = new Server(_ -> Server.Response.redirect(302, location))) {
            ForgeRequest request = ForgeRequest.get(URI.create(server.url() + "/file"));

            assertThat(List.<ThrowingCallable>of(
                            () -> http.send(request),
                            () -> http.downloadAfterRedirect(request, _ -> ""),
                            () -> http.save(request, folder.resolve("file"), 100)))
                    .allSatisfy(call -> assertThatThrownBy(call)
                            .isInstanceOf(RunFailure.class)
                            .hasMessageContaining("not a valid HTTP URL"));
        }
    }
}
