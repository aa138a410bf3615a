package dev.postern.supervisor.workspace;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.process.TimeLimit;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Sends the courier the agent's commits as they appear, so that they outlive this container. */
public final class Checkpoints {
    /** The interval is short, since an agent often commits just before it starts the build that runs out of memory. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    /**
     * One poll in this many scans all refs. The others check only the reflog of HEAD, which nearly every commit
     * changes.
     */
    private static final int POLLS_PER_FULL_SCAN = 20;

    /** How long one checkpoint may take. */
    public static final Duration TIME_LIMIT = Duration.ofSeconds(15);

    private final DeliveredClone clone;
    private final ControlChannel courier;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("checkpoints").unstarted(this::watch);
    private volatile boolean stopped;
    private volatile FoundWork sent = FoundWork.NONE;

    private Checkpoints(DeliveredClone clone, ControlChannel courier) {
        this.clone = clone;
        this.courier = courier;
    }

    public static Checkpoints start(DeliveredClone clone, ControlChannel courier) {
        Checkpoints checkpoints = new Checkpoints(clone, courier);
        checkpoints.thread.start();
        return checkpoints;
    }

    /** Waits for a checkpoint in progress, within its time limit, and returns the work that was last sent. */
    public FoundWork stop() {
        stopped = true;
        LockSupport.unpark(thread);
        try {
            thread.join(TIME_LIMIT);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return sent;
    }

    /** After {@link #stop}, sends the commits once more, even if they are the same. */
    public FoundWork sendLast() throws IOException {
        try {
            send(TimeLimit.call(TIME_LIMIT, "the last checkpoint", clone::commits), true);
        } catch (RunFailure _) {
            // Large work can take longer than a checkpoint may and still be delivered. If it cannot, the agent's result
            // says why.
        }
        return sent;
    }

    /** It never reads the working tree, so its cost does not grow with the clone. */
    private void watch() {
        File reflog = clone.gitFolder().resolve("logs/HEAD").toFile();
        long reflogSize = -1;
        Map<Path, List<Object>> refs = Map.of();
        for (long poll = 0; !stopped; poll++) {
            long size = reflog.length();
            if (size != reflogSize || poll % POLLS_PER_FULL_SCAN == 0) {
                reflogSize = size;
                refs = checkpointIfChanged(refs);
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
    }

    private Map<Path, List<Object>> checkpointIfChanged(Map<Path, List<Object>> before) {
        try {
            Map<Path, List<Object>> now = refFiles();
            if (!now.equals(before)) {
                FoundWork work = clone.commits();
                if (!stopped && !work.equals(sent)) {
                    send(work, false);
                }
            }
            return now;
        } catch (IOException | RuntimeException | OutOfMemoryError _) {
            // Git was probably in the middle of a change. The next poll tries again, and the final result reports a
            // lasting error.
            return Map.of();
        }
    }

    private synchronized void send(FoundWork work, boolean last) throws IOException {
        courier.send(new CourierMessage.Checkpoint(work, last));
        sent = work;
        clone.onSent(work);
    }

    /**
     * Git replaces a ref's file to move the ref, so the result differs after any change. The scan is small, because
     * init has packed the forge's refs into one file.
     */
    private Map<Path, List<Object>> refFiles() throws IOException {
        Map<Path, List<Object>> files = new HashMap<>();
        for (String name : List.of("HEAD", "logs/HEAD", "packed-refs", "refs", "worktrees")) {
            Path root = clone.gitFolder().resolve(name);
            if (root.toFile().exists()) {
                Files.walkFileTree(root, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        files.put(
                                file, List.of(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size()));
                        return FileVisitResult.CONTINUE;
                    }
                });
            }
        }
        return files;
    }
}
