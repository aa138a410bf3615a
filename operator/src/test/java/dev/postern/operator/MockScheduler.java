package dev.postern.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.BaseControl;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The test's clock, and the operator's threads. A reconcile that asks to be repeated later is repeated when the test
 * moves the clock that far, and never by real time. Only the retry of a reconcile that threw uses real time.
 */
final class MockScheduler implements Metrics, InstantSource {
    private final Map<String, Controller<?>> controllers = new ConcurrentHashMap<>();
    private final Map<Target, Instant> timers = new HashMap<>();
    private final Queue<String> reconciles = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinishedTasks = new AtomicInteger();
    private volatile Instant now = MockCluster.START;

    private record Target(String controller, ResourceID resource) {}

    @Override
    public Instant instant() {
        return now;
    }

    /** Each is "Kind/name". */
    Queue<String> reconciles() {
        return reconciles;
    }

    boolean isIdle() {
        return unfinishedTasks.get() == 0;
    }

    /** A thread pool whose queued and running tasks count for {@link #isIdle}. */
    ExecutorService threads(int count) {
        return new ThreadPoolExecutor(count, count, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            public void execute(Runnable task) {
                if (!isShutdown()) {
                    unfinishedTasks.incrementAndGet();
                    super.execute(task);
                }
            }

            @Override
            protected void afterExecute(Runnable task, Throwable failure) {
                unfinishedTasks.decrementAndGet();
            }
        };
    }

    void advance(Duration duration) {
        now = now.plus(duration);
        fireDueTimers();
    }

    synchronized Optional<Duration> untilNextTimer() {
        return timers.values().stream().min(Comparator.naturalOrder()).map(time -> Duration.between(now, time));
    }

    synchronized void dropTimers() {
        timers.clear();
    }

    /** The framework too forgets an earlier request to repeat a reconcile once another reconcile has succeeded. */
    private synchronized void cancelTimer(Target target) {
        timers.remove(target);
    }

    private synchronized void fireDueTimers() {
        timers.entrySet().removeIf(timer -> {
            boolean due = !timer.getValue().isAfter(now);
            if (due) {
                controllers
                        .get(timer.getKey().controller())
                        .getEventProcessor()
                        .handleEvent(new Event(timer.getKey().resource()));
            }
            return due;
        });
    }

    @Override
    public void controllerRegistered(Controller<? extends HasMetadata> controller) {
        controllers.put(controller.getConfiguration().getName(), controller);
    }

    @Override
    public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
        Target target = new Target(execution.controllerName(), execution.resourceID());
        reconciles.add(controllers
                        .get(target.controller())
                        .getConfiguration()
                        .getResourceClass()
                        .getSimpleName() + "/" + target.resource().getName());
        Instant started = now;
        T result = execution.execute();
        cancelTimer(target);
        if (result instanceof BaseControl<?> control
                && control.getScheduleDelay().isPresent()) {
            synchronized (this) {
                timers.put(target, started.plusMillis(control.getScheduleDelay().get()));
            }
            control.rescheduleAfter(Duration.ofDays(1));
            fireDueTimers();
        }
        return result;
    }
}
