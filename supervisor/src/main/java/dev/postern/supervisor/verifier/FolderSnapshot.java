package dev.postern.supervisor.verifier;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A copy of some folders that no other process can change. The files' contents are in one temporary file that has no name, so the
 * only way to it is this process's own descriptor.
 */
final class FolderSnapshot implements Closeable {
    private static final Set<PosixFilePermission> FOR_OWNER = PosixFilePermissions.fromString("rwx------");

    private sealed interface Entry {}

    private record Folder(Path path, Set<PosixFilePermission> mode) implements Entry {}

    private record Link(Path path, Path target) implements Entry {}

    private record File(Path path, Set<PosixFilePermission> mode, FileTime modified, long offset, long size)
            implements Entry {}

    private final List<Path> roots;
    private final Set<Path> mounts;

    /** Each folder comes before what it holds. */
    private final List<Entry> entries = new ArrayList<>();

    /** On Linux, this option removes the file's name at once. */
    private final FileChannel contents = FileChannel.open(
            Files.createTempFile("snapshot", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);

    private FolderSnapshot(List<Path> roots, Set<Path> mounts) throws IOException {
        this.roots = roots;
        this.mounts = mounts;
    }

    /** @param mounts the paths at which other volumes are mounted, which are neither copied nor deleted */
    static FolderSnapshot take(List<Path> roots, Set<Path> mounts) throws IOException {
        FolderSnapshot snapshot = new FolderSnapshot(roots, mounts);
        for (Path root : roots) {
            snapshot.addChildrenOf(root);
        }
        return snapshot;
    }

    /** Deletes everything in the folders, and writes what they held. */
    void restore() throws IOException {
        for (Path root : roots) {
            deleteChildrenOf(root);
        }
        for (Entry entry : entries) {
            switch (entry) {
                case Folder folder -> Files.createDirectory(folder.path());
                case Link link -> Files.createSymbolicLink(link.path(), link.target());
                case File file -> write(file);
            }
        }
        // Some tools make their cache's folders read-only, so the modes come last.
        for (Entry entry : entries.reversed()) {
            if (entry instanceof Folder folder) {
                Files.setPosixFilePermissions(folder.path(), folder.mode());
            }
        }
    }

    /** Sockets and pipes are left out. */
    private void addChildrenOf(Path folder) throws IOException {
        for (Path path : childrenOf(folder)) {
            PosixFileAttributes attributes = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
            if (attributes.isDirectory()) {
                if (!holdsMount(path)) {
                    entries.add(new Folder(path, mode(attributes)));
                }
                addChildrenOf(path);
            } else if (attributes.isSymbolicLink()) {
                entries.add(new Link(path, Files.readSymbolicLink(path)));
            } else if (attributes.isRegularFile()) {
                entries.add(new File(
                        path, mode(attributes), attributes.lastModifiedTime(), contents.position(), attributes.size()));
                try (FileChannel from = FileChannel.open(path, NOFOLLOW_LINKS)) {
                    copy(from, 0, attributes.size(), contents);
                }
            }
        }
    }

    private void deleteChildrenOf(Path folder) throws IOException {
        for (Path path : childrenOf(folder)) {
            boolean isFolder = Files.isDirectory(path, NOFOLLOW_LINKS);
            if (isFolder) {
                if (!holdsMount(path)) {
                    Files.setPosixFilePermissions(path, FOR_OWNER);
                }
                deleteChildrenOf(path);
            }
            if (!isFolder || !holdsMount(path)) {
                Files.delete(path);
            }
        }
    }

    private void write(File file) throws IOException {
        try (FileChannel to = FileChannel.open(file.path(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            copy(contents, file.offset(), file.size(), to);
        }
        Files.setLastModifiedTime(file.path(), file.modified());
        Files.setPosixFilePermissions(file.path(), file.mode());
    }

    private static void copy(FileChannel from, long offset, long size, FileChannel to) throws IOException {
        for (long done = 0; done < size; ) {
            long copied = from.transferTo(offset + done, size - done, to);
            if (copied == 0) {
                throw new EOFException("a file was shortened while it was copied");
            }
            done += copied;
        }
    }

    private List<Path> childrenOf(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(path -> !mounts.contains(path)).toList();
        }
    }

    private boolean holdsMount(Path folder) {
        return mounts.stream().anyMatch(mount -> mount.startsWith(folder));
    }

    /** An EnumSet takes a tenth of the memory, which counts in a cache of many files. */
    private static Set<PosixFilePermission> mode(PosixFileAttributes attributes) {
        Set<PosixFilePermission> mode = EnumSet.noneOf(PosixFilePermission.class);
        mode.addAll(attributes.permissions());
        return mode;
    }

    @Override
    public void close() throws IOException {
        contents.close();
    }
}
