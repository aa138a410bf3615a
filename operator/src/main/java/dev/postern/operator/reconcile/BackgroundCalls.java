package dev.postern.operator.reconcile;

import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Runs a reconciler's slow calls, such as those to a forge, on virtual threads. The reconciler returns at once, and the
 * resource is reconciled again when the result is there. Add the instance to the reconciler's event sources.
 *
 * <p>A resource has at most one call in flight. The call is interrupted when the resource is deleted or the operator
 * stops.
 */
public final class BackgroundCalls<P extends HasMetadata, T> extends ReconcileTrigger<P> {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration MIN_BACKOFF = Duration.ofMillis(500);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);

    private final InformerStore<P> resources;
    private final Map<String, Call> callsByUid = new HashMap<>();
    private final Map<String, Backoff> backoffsByUid = new HashMap<>();

    private record Backoff(Duration delay, Instant until) {}

    /** @param resources the store of the reconciler's own resources */
    public static <P extends HasMetadata, T> BackgroundCalls<P, T> of(String name, InformerStore<P> resources) {
        BackgroundCalls<P, T> calls = new BackgroundCalls<>(name, resources);
        resources.listen((resource, exists) -> {
            if (!exists) {
                calls.cancel(resource);
            }
        });
        return calls;
    }

    private BackgroundCalls(String name, InformerStore<P> resources) {
        super(name);
        this.resources = resources;
    }

    /**
     * Takes the result of the resource's finished call, or else starts {@code call} unless one is in flight. Each result
     * is returned once. If the call threw, this method throws, so that the reconcile is retried as usual.
     *
     * @return empty if there is no result yet
     */
    public synchronized Optional<T> takeOrStart(P resource, Supplier<T> call) {
        if (isPending(resource)) {
            return take(resource);
        }
        if (isRunning() && resources.contains(resource)) {
            Call started = new Call(resource, call);
            callsByUid.put(resource.getMetadata().getUid(), started);
            started.thread.start();
        }
        return Optional.empty();
    }

    /** The same, but it starts no call. */
    public synchronized Optional<T> take(P resource) {
        String uid = resource.getMetadata().getUid();
        Call current = callsByUid.get(uid);
        if (current == null || !current.finished) {
            return Optional.empty();
        }
        callsByUid.remove(uid);
        if (current.task.state() == Future.State.FAILED) {
            Throwable failure = current.task.exceptionNow();
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
        return Optional.of(current.task.resultNow());
    }

    /**
     * Delays the resource's next call, by twice as much each time. Call it when a reconcile fails. The framework's own
     * backoff never grows here, because each retry only starts a call and thus succeeds.
     */
    public synchronized void backOff(P resource) {
        if (resources.contains(resource)) {
            backoffsByUid.compute(resource.getMetadata().getUid(), (_, last) -> {
                Duration delay = last == null
                        ? MIN_BACKOFF
                        : Collections.min(List.of(last.delay().multipliedBy(2), MAX_BACKOFF));
                return new Backoff(delay, Instant.now().plus(delay));
            });
        }
    }

    /** Whether the resource has a call in flight, or a result that has not been taken. */
    public synchronized boolean isPending(P resource) {
        return callsByUid.containsKey(resource.getMetadata().getUid());
    }

    /**
     * Interrupts the resource's call, and discards its result and its backoff. The next call cannot start until the interrupted one has
     * returned, and the resource is reconciled then.
     */
    public synchronized void cancel(P resource) {
        backoffsByUid.remove(resource.getMetadata().getUid());
        Call call = callsByUid.get(resource.getMetadata().getUid());
        if (call != null) {
            call.cancel();
        }
    }

    /** Waits briefly for the interrupted calls, so that none of them writes after the next leader has taken over. */
    @Override
    public void stop() {
        List<Call> calls;
        synchronized (this) {
            super.stop();
            calls = List.copyOf(callsByUid.values());
            calls.forEach(Call::cancel);
        }
        long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
        try {
            for (Call call : calls) {
                call.thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Its mutable state is guarded by the lock of the enclosing instance. */
    private final class Call {
        final String uid;
        final ResourceID id;
        final FutureTask<T> task;
        final Thread thread;
        boolean finished;

        Call(P resource, Supplier<T> body) {
            uid = resource.getMetadata().getUid();
            id = ResourceID.fromResource(resource);
            Backoff backoff = backoffsByUid.get(uid);
            task = new FutureTask<>(() -> {
                if (backoff != null) {
                    Thread.sleep(Duration.between(Instant.now(), backoff.until()));
                }
                return body.get();
            });
            thread = Thread.ofVirtual().name(name() + "-" + id.getName()).unstarted(this::run);
        }

        private void run() {
            task.run();
            synchronized (BackgroundCalls.this) {
                finished = true;
                if (task.isCancelled()) {
                    callsByUid.remove(uid, this);
                }
            }
            trigger(id);
        }

        void cancel() {
            task.cancel(true);
            // A task that was not cancelled had already returned. A cancelled one removes itself when it returns.
            if (!task.isCancelled()) {
                callsByUid.remove(uid, this);
            }
        }
    }
}
