package dev.postern.sinks.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.nio.file.StandardOpenOption;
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

    /** For the last lines, if the archive has been answering. */
    private static final Duration LAST_UPLOAD = Duration.ofMillis(250);

    /** For a log that the kubelet may have rotated, whose beginning then exists nowhere else. */
    private static final Duration HAND_OVER = Duration.ofSeconds(10);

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
                        FileChannel.open(file, StandardOpenOption.CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
                upload.thread.start();
                return Optional.of(upload);
            } catch (IOException _) {
                return Optional.empty();
            }
        });
    }

    /** Kept work is left out, since the archive has it as a part of its own. */
    public synchronized void add(String line) {
        if (truncated || ended || Event.isAboutKeptWork(line)) {
            return;
        }
        ByteBuffer bytes = ByteBuffer.wrap((line + "\n").getBytes(UTF_8));
        // An interrupt would close the file for every thread.
        boolean interrupted = Thread.interrupted();
        try {
            truncated = written + bytes.limit() > ArchiveAccess.MAX_PART_BYTES;
            while (!truncated && bytes.hasRemaining()) {
                spool.write(bytes, written + bytes.position());
            }
            written = written + bytes.position();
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
            thread.join(isOnlyCopy ? HAND_OVER : isAnswering ? LAST_UPLOAD : Duration.ZERO);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** The archive answers with the length that it has, so a request that was lost or repeated does no harm. */
    private void upload() {
        for (long stored = 0; ; ) {
            if (!isAnswering || (!ended && written - stored < ArchiveAccess.MAX_APPEND_BYTES)) {
                LockSupport.parkNanos(INTERVAL.toNanos());
            }
            boolean hasEnded = ended;
            long bytes = Math.min(written - stored, ArchiveAccess.MAX_APPEND_BYTES);
            boolean last = hasEnded && stored + bytes == written;
            try {
                long wanted = stored + bytes;
                stored = bytes > 0 || last ? Math.min(written, send(stored, bytes, last && !truncated)) : stored;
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
