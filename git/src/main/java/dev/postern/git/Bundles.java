package dev.postern.git;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.transport.BundleWriter;
import org.eclipse.jgit.util.io.CountingOutputStream;

/** Thin bundles: only what a repository that has the start commit lacks. */
public final class Bundles {
    private Bundles() {}

    /** Makes no delta that the courier would refuse, and stays in a small heap. */
    public static PackConfig packing() {
        PackConfig config = new PackConfig();
        config.setReuseDeltas(false);
        config.setBigFileThreshold(Limits.IN_MEMORY_BYTES / 2);
        config.setDeltaSearchMemoryLimit(16 << 20);
        config.setDeltaCacheSize(4 << 20);
        config.setThreads(1);
        return config;
    }

    /** The bundle's one ref is HEAD. */
    public static void write(Repository repository, ObjectId start, ObjectId tip, OutputStream out, long maxBytes)
            throws IOException {
        BundleWriter writer = new BundleWriter(repository);
        PackConfig config = packing();
        // Only a small bundle is stored, and worth the time that good compression takes.
        config.setCompressionLevel(maxBytes < Limits.BUNDLE_BYTES ? Deflater.DEFAULT_COMPRESSION : Deflater.BEST_SPEED);
        writer.setPackConfig(config);
        writer.include(Constants.HEAD, tip);
        writer.assume(repository.parseCommit(start));
        writer.writeBundle(NullProgressMonitor.INSTANCE, new CountingOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                Limits.checkBytes(getCount() + length, maxBytes, "the size of the bundle");
                super.write(bytes, offset, length);
            }
        });
    }
}
