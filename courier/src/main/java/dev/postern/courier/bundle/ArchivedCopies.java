package dev.postern.courier.bundle;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.archive.WorkUpload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives the archive each copy of the work. The courier waits for that only if the copy is too large for a Secret. */
public final class ArchivedCopies {
    private static final Duration HAND_OVER = Duration.ofMinutes(2);

    /** This fits into a pod's default grace period. */
    private static final Duration HAND_OVER_WHEN_STOPPED = Duration.ofSeconds(15);

    private final WorkUpload upload;
    private final Path scratch;
    private final EventLog log;

    /** The latest copy, if the log had no room for it. */
    private @Nullable KeptWork unlogged;

    public ArchivedCopies(WorkUpload upload, Path scratch, EventLog log) {
        this.upload = upload;
        this.scratch = scratch;
        this.log = log;
    }

    Path wholeFile() {
        return scratch.resolve("whole.bundle");
    }

    /** @param isLogged whether the log has this copy too, from which the operator could take it */
    synchronized void offerSmall(byte[] bundle, StoredWork work, boolean isLogged) {
        unlogged = null;
        try {
            Path file = Files.write(scratch.resolve("small.bundle"), bundle);
            upload.offer(work, file, () -> announce(work.description()));
            unlogged = isLogged ? null : work.description();
            Files.delete(file);
        } catch (IOException e) {
            logFailure(e);
        }
    }

    synchronized void offerWhole(StoredWork work) {
        unlogged = null;
        try {
            upload.offer(work, wholeFile(), () -> announce(work.description()));
            unlogged = work.description();
        } catch (IOException e) {
            logFailure(e);
        }
    }

    /** A later state of the work could not be packed, so the latest copy is out of date. */
    synchronized void addReason(String reason) {
        unlogged = unlogged == null ? null : unlogged.withReason(reason);
    }

    private void logFailure(IOException failure) {
        log.line(Json.write("could not upload the kept work: " + RunFailure.describe(failure)));
    }

    /** The operator then knows of this copy even if the courier is killed. */
    private synchronized void announce(KeptWork stored) {
        if (stored.equals(unlogged)) {
            log.emit(new Event.Kept(stored.inArchive()));
        }
    }

    private synchronized Optional<KeptWork> unlogged() {
        return Optional.ofNullable(unlogged);
    }

    /** Returns the description of the best copy that is safely stored. */
    KeptWork handOver(KeptWork logged, BooleanSupplier isStopped) {
        Optional<KeptWork> whole = unlogged();
        if (whole.isEmpty()) {
            return logged;
        }
        Instant deadline = Instant.now().plus(HAND_OVER);
        Optional<String> problem;
        do {
            deadline = isStopped.getAsBoolean()
                    ? Collections.min(List.of(deadline, Instant.now().plus(HAND_OVER_WHEN_STOPPED)))
                    : deadline;
            problem = upload.await(Duration.ofSeconds(1));
        } while (problem.isPresent() && Instant.now().isBefore(deadline));
        return problem.map(cause -> logged.withReason("the archive did not take the whole work (" + cause + ")"))
                .orElse(whole.get().inArchive());
    }
}
