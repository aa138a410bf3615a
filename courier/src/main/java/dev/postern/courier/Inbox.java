package dev.postern.courier;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.postern.courier.gate.Work;
import dev.postern.git.Limits;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.FoundWork;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.WorkLine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Imports the bundles of the outbox, or an earlier run's kept work, each tip once. Neither is trusted. */
final class Inbox {
    private final Repository repository;
    private final Checkout checkout;
    private final Function<String, Path> bundleOfTip;
    private final Path scratch;
    private final Map<String, Work> imported = new ConcurrentHashMap<>();

    /** @param scratch a folder that the agent cannot reach */
    Inbox(Repository repository, Checkout checkout, Function<String, Path> bundleOfTip, Path scratch) {
        this.repository = repository;
        this.checkout = checkout;
        this.bundleOfTip = bundleOfTip;
        this.scratch = scratch;
    }

    Work open(WorkLine line, long maxBytes) throws RunFailure, IOException {
        String tip = line.tip();
        if (tip == null || !ObjectId.isId(tip)) {
            throw new RunFailure(requireNonNullElse(line.problem(), "the marker names no commit"));
        }
        Work work = imported.get(tip);
        if (work == null) {
            Path copy = Files.createTempFile(scratch, "import", ".bundle");
            try {
                copy(bundleOfTip.apply(tip), copy, maxBytes);
                work = new Parcel(copy, ObjectId.fromString(tip)).open(repository, checkout);
            } finally {
                Files.delete(copy);
            }
            imported.put(tip, work);
        }
        return work;
    }

    /** Frees the memory of the tips that this work no longer has. */
    void retain(FoundWork work) {
        imported.keySet().retainAll(work.tips());
    }

    /** An agent that is still running could change a bundle between its measurement and its import. */
    private static void copy(Path bundle, Path copy, long maxBytes) throws RunFailure, IOException {
        if (!Files.isRegularFile(bundle, NOFOLLOW_LINKS)) {
            throw new RunFailure("the bundle is missing, or is not a regular file");
        }
        try (FileChannel from = FileChannel.open(bundle, NOFOLLOW_LINKS);
                FileChannel to = FileChannel.open(copy, StandardOpenOption.WRITE)) {
            long size = from.size();
            Limits.checkBytes(size, maxBytes, "the size of the bundle");
            to.transferFrom(from, 0, size);
        } catch (Limits.Exceeded e) {
            throw new RunFailure("the work is too large", e);
        }
    }
}
