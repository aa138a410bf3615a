package dev.postern.git;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.transport.BundleWriter;
import org.eclipse.jgit.util.io.CountingOutputStream;

/** Writes thin bundles, which hold only the objects that a repository with the start commit lacks. */
public final class Bundles {
    /** A larger file is never stored as a delta. */
    static final int MAX_DELTA_BYTES = WorkLimits.IN_MEMORY_BYTES / 2;

    private Bundles() {}

    /** Returns settings that fit into a small heap, and that create no delta which the courier would refuse. */
    public static PackConfig packConfig() {
        PackConfig config = new PackConfig();
        config.setReuseDeltas(false);
        config.setBigFileThreshold(MAX_DELTA_BYTES);
        config.setDeltaSearchMemoryLimit(16 << 20);
        config.setDeltaCacheSize(4 << 20);
        config.setThreads(1);
        return config;
    }

    /** Orders the tips for {@link #write}, so that the one at this index becomes the bundle's HEAD. */
    public static List<ObjectId> headFirst(List<ObjectId> tips, int head) {
        return Stream.concat(Stream.of(tips.get(head)), tips.stream())
                .distinct()
                .toList();
    }

    /**
     * The first tip is the bundle's HEAD, and any others are {@code refs/kept/1} and so on.
     *
     * @param known the commits whose history the bundle's reader has, the start commit first
     */
    public static void write(
            Repository repository, List<ObjectId> known, List<ObjectId> tips, OutputStream out, long maxBytes)
            throws IOException {
        BundleWriter writer = new BundleWriter(repository);
        PackConfig config = packConfig();
        // Only a small bundle is stored, so only that is worth the time that good compression takes.
        config.setCompressionLevel(
                maxBytes < WorkLimits.BUNDLE_BYTES ? Deflater.DEFAULT_COMPRESSION : Deflater.BEST_SPEED);
        writer.setPackConfig(config);
        for (int i = 0; i < tips.size(); i++) {
            writer.include(i == 0 ? Constants.HEAD : "refs/kept/" + i, tips.get(i));
        }
        NewCommits contents = NewCommits.find(repository, tips, known);
        Set<ObjectId> prerequisites = new LinkedHashSet<>(contents.boundary());
        tips.stream().filter(tip -> !contents.commits().contains(tip)).forEach(prerequisites::add);
        prerequisites.add(known.getFirst());
        for (ObjectId commit : prerequisites) {
            writer.assume(repository.parseCommit(commit.copy()));
        }
        writer.writeBundle(NullProgressMonitor.INSTANCE, new CountingOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                WorkLimits.checkBytes(getCount() + length, maxBytes, "the size of the bundle");
                super.write(bytes, offset, length);
            }
        });
    }
}
