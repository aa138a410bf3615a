package dev.postern.supervisor.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.postern.git.FileSelection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * A path that {@code git status} lists.
 *
 * @param staged whether the index differs from HEAD
 * @param change how the working tree differs from the index
 * @param stages for a conflict, our version and theirs, each zero if there is none
 * @param size the file's size; 0 if it is gone
 * @param changedAt when the file last changed; null if it is gone
 */
public record StatusEntry(
        RawPath rawPath,
        boolean staged,
        Change change,
        List<ObjectId> stages,
        long size,
        @Nullable FileTime changedAt) implements FileSelection.ChangedFile {
    public enum Change {
        NONE,
        MODIFIED,
        DELETED,
        UNMERGED,
        UNTRACKED,
        /** An untracked folder with a .git of its own. */
        REPOSITORY
    }

    static List<StatusEntry> read(IsolatedGit git) throws IOException {
        List<StatusEntry> entries = new ArrayList<>();
        for (String line : git.runAndSplit(
                List.of(),
                "status",
                "--porcelain=v2",
                "-z",
                "--untracked-files=all",
                "--ignore-submodules=dirty",
                "--no-renames")) {
            entries.add(parse(line, git.tree().directory()));
        }
        return entries;
    }

    @Override
    public String path() {
        return rawPath.toString();
    }

    @Override
    public boolean isNew() {
        return change == Change.UNTRACKED || change == Change.REPOSITORY;
    }

    /** Git can report an untouched file as modified, if the committed form contradicts its attributes. */
    boolean touchedSince(FileTime time) {
        return staged || changedAt == null || changedAt.compareTo(time) >= 0;
    }

    /** The formats are those under "Porcelain Format Version 2" in git-status(1). */
    private static StatusEntry parse(String line, Path directory) throws IOException {
        if (line.startsWith("?")) {
            boolean folder = line.endsWith("/");
            return of(
                    directory,
                    line.substring(2, line.length() - (folder ? 1 : 0)),
                    false,
                    folder ? Change.REPOSITORY : Change.UNTRACKED,
                    List.of());
        }
        if (line.startsWith("u")) {
            String[] fields = line.split(" ", 11);
            return of(
                    directory,
                    fields[10],
                    true,
                    Change.UNMERGED,
                    List.of(ObjectId.fromString(fields[8]), ObjectId.fromString(fields[9])));
        }
        Change change = switch (line.charAt(3)) {
            case '.' -> Change.NONE;
            case 'D' -> Change.DELETED;
            default -> Change.MODIFIED;
        };
        return of(directory, line.split(" ", 9)[8], line.charAt(2) != '.', change, List.of());
    }

    private static StatusEntry of(Path directory, String path, boolean staged, Change change, List<ObjectId> stages)
            throws IOException {
        RawPath raw = new RawPath(path);
        Path file = raw.in(directory);
        if (change == Change.DELETED
                || !Files.exists(file, NOFOLLOW_LINKS)
                || (change == Change.UNMERGED
                        && Files.isDirectory(file, NOFOLLOW_LINKS)
                        && !Files.exists(file.resolve(Constants.DOT_GIT)))) {
            return new StatusEntry(raw, staged, change, stages, 0, null);
        }
        Map<String, Object> attributes = Files.readAttributes(file, "unix:size,ctime", NOFOLLOW_LINKS);
        return new StatusEntry(raw, staged, change, stages, (Long) requireNonNull(attributes.get("size")), (FileTime)
                attributes.get("ctime"));
    }
}
