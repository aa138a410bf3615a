package dev.postern.sinks.archive;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.StoredWork;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends the latest copy of a run's work to the archive, and tries again until it is stored or a later copy replaces it. */
public final class WorkUpload {
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final ArchiveHttp archive;
    private @Nullable Copy waiting;
    private @Nullable Copy sending;
    private String problem = "it did not answer in time";

    private record Copy(StoredWork work, FileChannel bundle, Runnable onStored) {}

    private WorkUpload(ArchiveHttp archive) {
        this.archive = archive;
    }

    public static WorkUpload start(ArchiveAccess access) {
        WorkUpload upload = new WorkUpload(new ArchiveHttp(access.url(), access.token()));
        Thread.ofPlatform().daemon().name("work-upload").start(upload::upload);
        return upload;
    }

    /** Queues a copy in place of any that is still waiting. It returns at once, and the caller may then delete the file. */
    public synchronized void offer(StoredWork work, Path bundle, Runnable onStored) throws IOException {
        Copy replaced = waiting;
        waiting = new Copy(work, FileChannel.open(bundle), onStored);
        notifyAll();
        if (replaced != null) {
            replaced.bundle().close();
        }
    }

    /** Returns why the archive does not have the latest copy, if it does not within this time. */
    public synchronized Optional<String> await(Duration timeout) {
        try {
            Instant deadline = Instant.now().plus(timeout);
            while (isBusy() && Instant.now().isBefore(deadline)) {
                TimeUnit.NANOSECONDS.timedWait(
                        this, Instant.now().until(deadline).toNanos());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return isBusy() ? Optional.of(problem) : Optional.empty();
    }

    private boolean isBusy() {
        return waiting != null || sending != null;
    }

    private void upload() {
        try {
            while (true) {
                send(take());
            }
        } catch (InterruptedException | IOException _) {
            // The copy stays unsent, which await reports.
        }
    }

    private synchronized Copy take() throws InterruptedException {
        sending = null;
        notifyAll();
        while (waiting == null) {
            wait();
        }
        Copy next = waiting;
        sending = next;
        waiting = null;
        return next;
    }

    private void send(Copy copy) throws InterruptedException, IOException {
        try (FileChannel bundle = copy.bundle()) {
            do {
                try {
                    long bytes = bundle.size();
                    copy.work().upload(archive, "/pod/work", bytes, out -> FileRanges.copy(bundle, 0, bytes, out));
                    copy.onStored().run();
                    return;
                } catch (IOException e) {
                    noteFailure(RunFailure.describe(e));
                    Thread.sleep(RETRY);
                }
            } while (!hasLaterCopy());
        }
    }

    private synchronized void noteFailure(String cause) {
        problem = cause;
    }

    private synchronized boolean hasLaterCopy() {
        return waiting != null;
    }
}
