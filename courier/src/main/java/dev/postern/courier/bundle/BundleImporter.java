package dev.postern.courier.bundle;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.courier.policy.CommitRange;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/**
 * Imports bundles from the outbox or from an earlier run's kept work, and trusts neither. Each tip is imported once.
 */
public final class BundleImporter {
    private final Repository repository;
    private final Checkout checkout;
    private final Function<String, Path> bundleOfTip;
    private final Path scratch;
    private final AtomicLong importedBytes = new AtomicLong();
    private final Map<String, CommitRange> imported = new ConcurrentHashMap<>();

    /** @param scratch a folder that the agent cannot reach */
    public BundleImporter(Repository repository, Checkout checkout, Function<String, Path> bundleOfTip, Path scratch) {
        this.repository = repository;
        this.checkout = checkout;
        this.bundleOfTip = bundleOfTip;
        this.scratch = scratch;
    }

    public CommitRange importLine(WorkLine line, long maxBytes) throws RunFailure, IOException {
        String tip = line.tip();
        if (tip == null || !ObjectId.isId(tip)) {
            throw new RunFailure(requireNonNullElse(line.problem(), "the supervisor named no valid commit"));
        }
        CommitRange range = imported.get(tip);
        if (range == null) {
            Path copy = Files.createTempFile(scratch, "import", ".bundle");
            try {
                copy(bundleOfTip.apply(tip), copy, maxBytes);
                importedBytes.addAndGet(Files.size(copy));
                range = new UntrustedBundle(copy, ObjectId.fromString(tip)).importInto(repository, checkout);
            } finally {
                Files.delete(copy);
            }
            imported.put(tip, range);
        }
        return range;
    }

    long importedBytes() {
        return importedBytes.get();
    }

    /** Frees the memory of the tips that this work no longer has. */
    public void retain(FoundWork work) {
        imported.keySet().retainAll(work.tips());
    }

    /**
     * The courier works on a copy, since a running agent could change a bundle between the size check and the import.
     */
    private static void copy(Path bundle, Path copy, long maxBytes) throws RunFailure, IOException {
        if (!Files.isRegularFile(bundle, NOFOLLOW_LINKS)) {
            throw new RunFailure("the bundle is missing from the outbox, or is not a regular file");
        }
        try (FileChannel from = FileChannel.open(bundle, NOFOLLOW_LINKS);
                FileChannel to = FileChannel.open(copy, StandardOpenOption.WRITE)) {
            long size = from.size();
            WorkLimits.checkBytes(size, maxBytes, "the size of the bundle");
            to.transferFrom(from, 0, size);
        } catch (WorkLimits.Exceeded e) {
            throw new RunFailure("the work is too large", e);
        }
    }
}
