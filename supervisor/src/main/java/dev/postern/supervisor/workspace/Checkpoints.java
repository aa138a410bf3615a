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
    /** Short, since an agent often commits just before it starts the build that runs out of memory. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    /** Of each so many polls, one looks at all refs. The others look at the reflog of HEAD, which nearly every commit moves. */
    private static final int POLLS_PER_FULL_SCAN = 20;

    /** For one checkpoint. */
    public static final Duration TIME = Duration.ofSeconds(15);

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

    public static Checkpoints start(DeliveredClone clone, ControlChannel courier) throws IOException {
        clone.warmUp();
        Checkpoints checkpoints = new Checkpoints(clone, courier);
        checkpoints.thread.start();
        return checkpoints;
    }

    /** Returns what was last sent, once no checkpoint is under way or the one that is has had its time. */
    public FoundWork stop() {
        stopped = true;
        LockSupport.unpark(thread);
        try {
            thread.join(TIME);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return sent;
    }

    /** After {@link #stop}, sends the commits once more, even if they are the same. */
    public FoundWork sendLast() throws IOException {
        try {
            send(TimeLimit.call(TIME, "the last checkpoint", clone::commits), true);
        } catch (RunFailure _) {
            // Large work can take longer than this and still be delivered. The marker reports what stops that too.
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
            // Git was in the middle of a change, most likely. The next look tries again, and the last one reports.
            return Map.of();
        }
    }

    private synchronized void send(FoundWork work, boolean last) throws IOException {
        courier.send(new CourierMessage.Checkpoint(work, last));
        sent = work;
        clone.onSent(work);
    }

    /** Git replaces a ref's file to move it, so this differs after any change. Init has packed the forge's refs into one. */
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
