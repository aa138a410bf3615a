package dev.postern.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.Agents;
import dev.postern.operator.cache.InformerStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackgroundCallsTest {
    private final InformerStore<Agent> agents = new InformerStore<>(UnaryOperator.identity());
    private final BackgroundCalls<Agent, String> calls = BackgroundCalls.of("test", agents);
    private final Agent agent = Agents.named("a", 0, "{}");
    private final Semaphore triggered = new Semaphore(0);
    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);

    @BeforeEach
    void start() {
        agents.put("ns/a", agent);
        calls.setEventHandler(_ -> triggered.release());
        calls.start();
    }

    private String hang() {
        started.countDown();
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException _) {
            interrupted.countDown();
        }
        return "interrupted";
    }

    private static boolean happens(CountDownLatch latch) throws InterruptedException {
        return latch.await(1, TimeUnit.MINUTES);
    }

    private void awaitTrigger() throws InterruptedException {
        assertThat(triggered.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void oneCallRunsAtATimeAndItsResultIsTakenOnce() throws InterruptedException {
        CompletableFuture<String> answer = new CompletableFuture<>();
        assertThat(calls.takeOrStart(agent, answer::join)).isEmpty();
        assertThat(calls.takeOrStart(agent, () -> "second")).isEmpty();

        answer.complete("first");
        awaitTrigger();

        assertThat(calls.takeOrStart(agent, () -> "third")).contains("first");
        assertThat(calls.isPending(agent)).isFalse();
    }

    @Test
    void anExceptionReachesTheReconciler() throws InterruptedException {
        calls.takeOrStart(agent, () -> {
            throw new IllegalArgumentException("broken");
        });
        awaitTrigger();

        assertThatThrownBy(() -> calls.takeOrStart(agent, () -> "")).hasMessage("broken");
    }

    @Test
    void deletingTheResourceInterruptsItsCallAndNoOtherStarts() throws InterruptedException {
        calls.takeOrStart(agent, this::hang);
        assertThat(happens(started)).isTrue();

        agents.remove("ns/a");
        awaitTrigger();
        calls.takeOrStart(agent, this::hang);

        assertThat(happens(interrupted)).isTrue();
        assertThat(calls.isPending(agent)).isFalse();
    }

    @Test
    void aCancelledCallBlocksTheNextUntilItHasReturned() throws InterruptedException {
        CompletableFuture<String> answer = new CompletableFuture<>();
        calls.takeOrStart(agent, () -> hang() + answer.join());
        assertThat(happens(started)).isTrue();

        calls.cancel(agent);
        calls.takeOrStart(agent, () -> "too early");
        answer.complete("cancelled");
        awaitTrigger();
        calls.takeOrStart(agent, () -> "next");
        awaitTrigger();

        assertThat(calls.takeOrStart(agent, () -> "")).contains("next");
    }

    @Test
    void stoppingInterruptsTheCalls() throws InterruptedException {
        calls.takeOrStart(agent, this::hang);
        assertThat(happens(started)).isTrue();

        calls.stop();

        assertThat(happens(interrupted)).isTrue();
    }

    @Test
    void aCallAfterRepeatedFailuresWaitsUntilItIsCancelled() throws InterruptedException {
        IntStream.range(0, 10).forEach(_ -> calls.backOff(agent));
        calls.takeOrStart(agent, this::hang);
        assertThat(started.await(200, TimeUnit.MILLISECONDS)).isFalse();

        calls.cancel(agent);
        awaitTrigger();
        calls.takeOrStart(agent, () -> "next");
        awaitTrigger();

        assertThat(started.getCount()).isOne();
        assertThat(calls.takeOrStart(agent, () -> "")).contains("next");
    }
}
