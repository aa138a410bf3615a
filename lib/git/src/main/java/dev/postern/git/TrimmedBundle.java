package dev.postern.git;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.KeptWork;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * A bundle that is small enough to be kept, with as much of the work as fits.
 *
 * @param tips those that were asked for, or their copies without the files that were left out
 * @param leftOut the paths of those files, the largest first
 */
@SuppressWarnings("ArrayRecordComponent")
public record TrimmedBundle(byte[] bytes, List<ObjectId> tips, List<String> leftOut) {
    /**
     * Fractions of the size limit. File sizes are only estimated, so each budget is tried in turn until the bundle
     * fits.
     */
    private static final double[] BUDGETS = {4, 1.2, 0.98, 0.9, 0.75, 0.5, 0.25, 0};

    /** Raises the limits on paths above any folder of dependencies, and above the longest path that Linux allows. */
    private static final int PATH_LIMIT_FACTOR = 4;

    private static final String SIZE_LIMIT = "the limit of " + (KeptWork.MAX_BUNDLE_BYTES >> 10) + " KiB";

    /**
     * @param known as for {@link Bundles#write}
     * @param commits all new commits of the tips
     * @param tips the most important first; the files of later tips are left out first
     * @param head the index of the tip that becomes the bundle's HEAD
     */
    public static TrimmedBundle of(
            Repository repository, List<ObjectId> known, NewCommits commits, List<ObjectId> tips, int head)
            throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            FileVersions versions = new FileVersions(
                    walk, new TreeDiff(walk.getObjectReader(), PATH_LIMIT_FACTOR), walk.parseCommit(known.getFirst()));
            for (ObjectId tip : tips) {
                versions.add(NewCommits.find(
                        repository,
                        List.of(tip),
                        Stream.concat(known.stream(), commits.boundary().stream())
                                .toList()));
            }
            FileVersions.Choice tried = null;
            for (double share : BUDGETS) {
                FileVersions.Choice choice = versions.choose((long) (share * KeptWork.MAX_BUNDLE_BYTES));
                if (choice.equals(tried)) {
                    continue;
                }
                tried = choice;
                UnaryOperator<ObjectId> copies = new CommitRewriter(repository)
                        .changingFiles(choice)
                        .rewrite(commits.commits(), choice.affected());
                List<ObjectId> trimmed = tips.stream().map(copies).toList();
                Optional<byte[]> bundle = pack(repository, known, Bundles.headFirst(trimmed, head));
                if (bundle.isPresent()) {
                    return new TrimmedBundle(bundle.get(), trimmed, choice.leftOut());
                }
            }
        }
        throw new IOException("even without their files, the commits exceed " + SIZE_LIMIT);
    }

    /** Returns a message that names the files that were left out, if any were. */
    public Optional<String> omission() {
        return leftOut.isEmpty()
                ? Optional.empty()
                : Optional.of("left out to stay within " + SIZE_LIMIT + ": " + Text.shortList(leftOut));
    }

    private static Optional<byte[]> pack(Repository repository, List<ObjectId> known, List<ObjectId> tips)
            throws IOException {
        ByteArrayOutputStream bundle = new ByteArrayOutputStream();
        try {
            Bundles.write(repository, known, tips, bundle, KeptWork.MAX_BUNDLE_BYTES);
            return Optional.of(bundle.toByteArray());
        } catch (WorkLimits.Exceeded _) {
            return Optional.empty();
        }
    }
}
