package dev.postern.sinks.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a container's log to the archive as it grows. The lines wait in a file that has no name, so an outage costs no memory, and
 * no other process can change them. Whatever does not arrive, the operator copies from the pod's log.
 */
public final class LogUpload {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** How long the container's exit waits for the last lines, if the archive has been answering. */
    private static final Duration LAST_LINES_TIMEOUT = Duration.ofMillis(250);

    /** How long it waits if the kubelet may have rotated the log, whose beginning then exists nowhere else. */
    private static final Duration ONLY_COPY_TIMEOUT = Duration.ofSeconds(10);

    /** The JDK keeps a native buffer as large as the largest write. */
    private static final int WRITE_BYTES = 64 << 10;

    private final ArchiveHttp archive;
    private final FileChannel spool;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("log-upload").unstarted(this::upload);
    private volatile long written;
    private volatile boolean truncated;
    private volatile boolean ended;
    private volatile boolean isAnswering;

    private LogUpload(ArchiveHttp archive, FileChannel spool) {
        this.archive = archive;
        this.spool = spool;
    }

    /** Returns empty if the run has no archive, or the container no room for the file. */
    public static Optional<LogUpload> start(Map<String, String> environment) {
        return ArchiveAccess.in(environment).flatMap(access -> {
            try {
                // Files.createTempFile would first seed a SecureRandom, which delays the container's start.
                Path file = Path.of(System.getProperty("java.io.tmpdir"), "postern-log-" + System.nanoTime());
                LogUpload upload = new LogUpload(
                        new ArchiveHttp(access.url(), access.token()),
                        FileChannel.open(file, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
                upload.thread.start();
                return Optional.of(upload);
            } catch (IOException _) {
                return Optional.empty();
            }
        });
    }

    /** Kept work is left out, since the archive stores it separately. */
    public synchronized void add(String line) {
        if (truncated || ended || Event.isAboutKeptWork(line)) {
            return;
        }
        byte[] bytes = (line + "\n").getBytes(UTF_8);
        // An interrupt would close the file for every thread.
        boolean interrupted = Thread.interrupted();
        try {
            truncated = written + bytes.length > ArchiveAccess.MAX_PART_BYTES;
            int done = 0;
            while (!truncated && done < bytes.length) {
                done += spool.write(
                        ByteBuffer.wrap(bytes, done, Math.min(WRITE_BYTES, bytes.length - done)), written + done);
            }
            written = written + done;
        } catch (IOException _) {
            truncated = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** @param isOnlyCopy whether the pod's log may have lost some of the lines */
    public void finish(boolean isOnlyCopy) {
        synchronized (this) {
            ended = true;
        }
        LockSupport.unpark(thread);
        try {
            thread.join(isOnlyCopy ? ONLY_COPY_TIMEOUT : isAnswering ? LAST_LINES_TIMEOUT : Duration.ZERO);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** The archive answers with the length that it has, so a request that was lost or repeated does no harm. */
    private void upload() {
        long stored = 0;
        while (true) {
            if (!isAnswering || (!ended && written - stored < ArchiveAccess.MAX_APPEND_BYTES)) {
                LockSupport.parkNanos(INTERVAL.toNanos());
            }
            // The flag is read first, since the length is final once it is set.
            boolean hasEnded = ended;
            long bytes = Math.min(written - stored, ArchiveAccess.MAX_APPEND_BYTES);
            long wanted = stored + bytes;
            boolean last = hasEnded && wanted == written;
            if (bytes == 0 && !last) {
                continue;
            }
            try {
                stored = Math.min(written, send(stored, bytes, last && !truncated));
                isAnswering |= bytes > 0;
                if (last && stored == wanted) {
                    return;
                }
            } catch (IOException | NumberFormatException _) {
                isAnswering = false;
            }
        }
    }

    private long send(long offset, long bytes, boolean last) throws IOException {
        return Long.parseLong(archive.post(
                "/pod/log?offset=" + offset + "&last=" + last,
                bytes,
                out -> FileRanges.copy(spool, offset, bytes, out)));
    }
}
