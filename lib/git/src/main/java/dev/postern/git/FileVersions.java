package dev.postern.git;

import static java.util.stream.Collectors.toSet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.diff.SimilarityIndex;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** The file versions that some commits introduce. It chooses those that fit into a bundle of a given size. */
final class FileVersions {
    /** The size of an entry in a tree plus that of an object's header in a pack. */
    private static final int OVERHEAD_BYTES = 50;

    private static final int SAMPLE_BYTES = 32 << 10;

    private record Key(String path, ObjectId id) {}

    private record Version(Key key, TreeDiff.Entry before, long size, RevCommit commit)
            implements FileSelection.ChangedFile {
        @Override
        public String path() {
            return key.path();
        }

        @Override
        public boolean isNew() {
            return !before.hasContent();
        }
    }

    /** @param affected the commits that introduce a version which is left out */
    record Choice(Set<Key> dropped, Set<RevCommit> affected, List<String> leftOut) implements TreeOverlay.FileFilter {
        @Override
        public Optional<TreeDiff.Entry> apply(String path, TreeDiff.Entry file) {
            return dropped.contains(new Key(path, file.id())) ? Optional.empty() : Optional.of(file);
        }
    }

    private final RevWalk walk;
    private final TreeDiff diff;
    private final RevCommit start;
    private final Set<ObjectId> seenCommits = new HashSet<>();
    private final Set<ObjectId> newContent = new HashSet<>();
    private final List<Version> all = new ArrayList<>();
    private final List<Version> ranked = new ArrayList<>();
    private final Map<Key, Long> estimates = new HashMap<>();

    FileVersions(RevWalk walk, TreeDiff diff, RevCommit start) {
        this.walk = walk;
        this.diff = diff;
        this.start = start;
    }

    /** Adds the versions of one line of work. They rank below all that were added before. */
    void add(NewCommits line) throws IOException {
        List<Version> versions = new ArrayList<>();
        for (RevCommit commit : line.commits()) {
            if (seenCommits.add(commit)) {
                versions.addAll(introducedBy(commit));
            }
        }
        all.addAll(versions);
        ranked.addAll(FileSelection.worthKeeping(versions));
    }

    Choice choose(long budget) throws IOException {
        boolean allFit = ranked.stream()
                        .mapToLong(version -> version.size() + OVERHEAD_BYTES)
                        .sum()
                <= budget;
        Set<Version> chosen = new HashSet<>();
        long left = budget;
        for (Version version : ranked) {
            long cost = allFit ? 0 : estimate(version);
            if (cost <= left) {
                chosen.add(version);
                left -= cost;
            }
        }
        List<Version> dropped =
                all.stream().filter(version -> !chosen.contains(version)).toList();
        return new Choice(
                dropped.stream().map(Version::key).collect(toSet()),
                dropped.stream().map(Version::commit).collect(toSet()),
                FileSelection.leftOut(all, chosen));
    }

    /** Skips a published file that only moved, since it adds nothing to the bundle. */
    private List<Version> introducedBy(RevCommit commit) throws IOException {
        List<TreeDiff.Difference> differences = diff.introducedBy(commit, start, walk);
        Set<ObjectId> published = differences.stream()
                .map(difference -> difference.before().getFirst().id())
                .filter(id -> !newContent.contains(id))
                .collect(toSet());
        List<Version> versions = new ArrayList<>();
        for (TreeDiff.Difference difference : differences) {
            ObjectId id = difference.after().id();
            if (difference.after().hasContent() && !published.contains(id)) {
                newContent.add(id);
                versions.add(new Version(
                        new Key(difference.path(), id), difference.before().getFirst(), size(id), commit));
            }
        }
        return versions;
    }

    /**
     * Estimates the packed size from how well the first bytes compress, and from how much differs from the previous
     * version.
     */
    private long estimate(Version version) throws IOException {
        Long known = estimates.get(version.key());
        if (known != null) {
            return known;
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (InputStream in = walk.getObjectReader().open(version.key().id()).openStream();
                OutputStream out = new DeflaterOutputStream(compressed)) {
            out.write(in.readNBytes(SAMPLE_BYTES));
        }
        double samples = Math.max(1, (double) version.size() / SAMPLE_BYTES);
        long estimate = OVERHEAD_BYTES + (long) (compressed.size() * samples * changedShare(version));
        estimates.put(version.key(), estimate);
        return estimate;
    }

    private double changedShare(Version version) throws IOException {
        if (version.isNew() || Math.max(version.size(), size(version.before().id())) > Bundles.MAX_DELTA_BYTES) {
            return 1;
        }
        ObjectReader reader = walk.getObjectReader();
        try {
            return 1
                    - SimilarityIndex.create(reader.open(version.before().id()))
                                    .score(
                                            SimilarityIndex.create(
                                                    reader.open(version.key().id())),
                                            1000)
                            / 1000.0;
        } catch (SimilarityIndex.TableFullException _) {
            return 1;
        }
    }

    private long size(ObjectId blob) throws IOException {
        return walk.getObjectReader().getObjectSize(blob, Constants.OBJ_BLOB);
    }
}
