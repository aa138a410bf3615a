package dev.postern.supervisor.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.util.FS;

/**
 * Hides from git what the recipe's setup changed in a clone, so that not even {@code git add -A} takes it for the agent's work.
 * The files stay as they are. One that the agent then changes becomes its work after all.
 */
public final class SetupLeftovers {
    /** Git compares each path with each pattern. Above this number, a new folder is excluded as a whole. */
    private static final int MAX_LISTED_FILES = 1000;

    /** Git does not trust the timestamp of a file that is as new as the index. */
    private static final Duration TIMESTAMP_MARGIN = Duration.ofSeconds(2);

    private final WorkTree tree;
    private final String config;
    private final ProcessStarter starter;

    /** The index of a merge that init has started. It is empty if there is none. */
    private final Optional<byte[]> indexOfMerge;

    /** The content of each file that git will not notice a change in, because it is excluded or assumed to be unchanged. */
    private final Map<RawPath, ObjectId> excluded = new HashMap<>();

    private final Map<RawPath, ObjectId> assumedUnchanged = new HashMap<>();

    /** Create this before the setup runs, since that may add filters to the clone's configuration. */
    public SetupLeftovers(WorkTree tree, ProcessStarter starter) throws IOException {
        this.tree = tree;
        this.config = WorkTree.read(tree.gitFolder().resolve("config"));
        this.starter = starter;
        this.indexOfMerge =
                tree.mergeHeads().isEmpty() ? Optional.empty() : Optional.of(Files.readAllBytes(indexFile()));
    }

    public void hide() throws IOException {
        if (indexOfMerge.isPresent()) {
            Files.write(indexFile(), indexOfMerge.get());
        }
        try (IsolatedGit git = git()) {
            List<StatusEntry> entries = StatusEntry.read(git);
            if (indexOfMerge.isEmpty() && entries.stream().anyMatch(StatusEntry::staged)) {
                git.run(List.of(), "reset", "--quiet");
                git.saveIndex();
                entries = StatusEntry.read(git);
            }
            exclude(
                    git,
                    entries.stream()
                            .filter(StatusEntry::isNew)
                            .map(StatusEntry::rawPath)
                            .toList());
            hideChanges(
                    git,
                    entries.stream()
                            .filter(entry -> entry.change() == StatusEntry.Change.MODIFIED
                                    || entry.change() == StatusEntry.Change.DELETED)
                            .map(StatusEntry::rawPath)
                            .toList());
        }
    }

    /** Call this when the agent has ended, and before its edits are looked for. */
    public void revealChanged() throws IOException {
        Set<String> patterns =
                takeChanged(excluded).stream().map(SetupLeftovers::pattern).collect(toSet());
        if (!patterns.isEmpty() && Files.isRegularFile(excludeFile(), NOFOLLOW_LINKS)) {
            List<String> lines = Files.readAllLines(excludeFile(), ISO_8859_1);
            Files.write(
                    excludeFile(),
                    lines.stream().filter(line -> !patterns.contains(line)).toList(),
                    ISO_8859_1);
        }
        List<RawPath> tracked = takeChanged(assumedUnchanged);
        if (!tracked.isEmpty()) {
            try (IsolatedGit git = git()) {
                Set<String> inIndex = Set.copyOf(git.runAndSplit(List.of(), "ls-files", "-z"));
                git.run(
                        tracked.stream()
                                .filter(path -> inIndex.contains(path.bytes()))
                                .toList(),
                        "update-index",
                        "--no-assume-unchanged",
                        "-z",
                        "--stdin");
                git.saveIndex();
            }
        }
    }

    private void exclude(IsolatedGit git, List<RawPath> files) throws IOException {
        List<RawPath> paths = files.size() <= MAX_LISTED_FILES
                ? files
                : git.runAndSplit(List.of(), "ls-files", "-z", "--others", "--exclude-standard", "--directory").stream()
                        .map(RawPath::new)
                        .toList();
        remember(excluded, paths);
        Files.createDirectories(excludeFile().getParent());
        Files.writeString(
                excludeFile(),
                paths.stream().map(path -> "\n" + pattern(path)).collect(joining()) + "\n",
                ISO_8859_1,
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    /**
     * The index gets the size and the timestamps of each changed file, but keeps its old content. Git then sees no change until the
     * file is written again. That cannot hide a new mode or a deletion, so git is told to assume that those files are unchanged.
     */
    private void hideChanges(IsolatedGit git, List<RawPath> paths) throws IOException {
        if (paths.isEmpty()) {
            return;
        }
        DirCache before = DirCache.read(git.index().toFile(), FS.DETECTED);
        List<RawPath> files = paths.stream()
                .filter(path -> Files.isRegularFile(path.in(tree.directory()), NOFOLLOW_LINKS))
                .toList();
        for (RawPath file : files) {
            Files.setLastModifiedTime(
                    file.in(tree.directory()), FileTime.from(Instant.now().minus(TIMESTAMP_MARGIN)));
        }
        git.run(files, "update-index", "--info-only", "-z", "--stdin");
        DirCache after = DirCache.lock(git.index().toFile(), FS.DETECTED);
        for (RawPath path : paths) {
            DirCacheEntry original = entry(before, path);
            DirCacheEntry entry = entry(after, path);
            if (entry.getObjectId().equals(original.getObjectId()) || entry.getRawMode() != original.getRawMode()) {
                entry.setAssumeValid(true);
                remember(assumedUnchanged, List.of(path));
            }
            entry.setObjectId(original.getObjectId());
            entry.setFileMode(original.getFileMode());
        }
        after.write();
        if (!after.commit()) {
            throw new IOException("could not write the clone's index");
        }
        git.saveIndex();
    }

    private static DirCacheEntry entry(DirCache index, RawPath path) {
        byte[] name = path.bytes().getBytes(ISO_8859_1);
        return index.getEntry(index.findEntry(name, name.length));
    }

    private void remember(Map<RawPath, ObjectId> contents, List<RawPath> paths) {
        paths.forEach(path -> contents.put(path, contentOf(path)));
    }

    private List<RawPath> takeChanged(Map<RawPath, ObjectId> contents) {
        List<RawPath> changed = contents.keySet().stream()
                .filter(path -> !contentOf(path).equals(contents.get(path)))
                .toList();
        changed.forEach(contents::remove);
        return changed;
    }

    /** Returns zero for anything but a readable file. */
    private ObjectId contentOf(RawPath path) {
        Path file = path.in(tree.directory());
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return ObjectId.zeroId();
        }
        try (InputStream content = Files.newInputStream(file);
                ObjectInserter.Formatter ids = new ObjectInserter.Formatter()) {
            return ids.idFor(Constants.OBJ_BLOB, Files.size(file), content);
        } catch (IOException _) {
            return ObjectId.zeroId();
        }
    }

    /** A pattern cannot have a line break, so a wildcard stands in for one. */
    private static String pattern(RawPath path) {
        return "/" + path.bytes().replaceAll("[\\\\*?\\[ ]", "\\\\$0").replaceAll("[\r\n]", "?");
    }

    private Path indexFile() {
        return tree.gitFolder().resolve("index");
    }

    private Path excludeFile() {
        return tree.commonFolder().resolve("info/exclude");
    }

    private IsolatedGit git() throws IOException {
        try (Repository repository = tree.open()) {
            return new IsolatedGit(
                    tree, tree.head(repository), config, Path.of(System.getProperty("java.io.tmpdir")), starter);
        }
    }
}
