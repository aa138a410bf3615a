package dev.postern.sinks.archive;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.StoredWork;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Fetches the work that a redelivery is for. */
public final class WorkDownload {
    private static final RetryPolicy<StoredWork> RETRY = RetryPolicy.<StoredWork>builder()
            .handleIf(failure -> failure instanceof IOException
                    && !(failure instanceof ArchiveHttp.Refused refused
                            && refused.status() == HttpURLConnection.HTTP_NOT_FOUND))
            .withMaxRetries(-1)
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(5))
            .withMaxDuration(Duration.ofMinutes(2))
            .build();

    private WorkDownload() {}

    public static StoredWork into(Path bundle, @Nullable ArchiveAccess access) throws RunFailure {
        if (access == null || access.downloadToken() == null) {
            throw new RunFailure(
                    "the kept work is in the archive, which this installation no longer has: set the chart's archive.enabled");
        }
        ArchiveHttp archive = new ArchiveHttp(access.url(), access.downloadToken());
        try {
            return Failsafe.with(RETRY).get(() -> {
                try (InputStream in = new BufferedInputStream(archive.get("/pod/work"))) {
                    StoredWork work =
                            StoredWork.readLine(in).orElseThrow(() -> new EOFException("the answer ended early"));
                    Files.copy(in, bundle, StandardCopyOption.REPLACE_EXISTING);
                    return work;
                }
            });
        } catch (FailsafeException e) {
            throw new RunFailure("could not get the kept work from the archive", requireNonNullElse(e.getCause(), e));
        }
    }
}
