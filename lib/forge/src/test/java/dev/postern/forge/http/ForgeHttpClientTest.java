package dev.postern.forge.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.net.NetworkSettings;
import dev.postern.kit.Server;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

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
}
