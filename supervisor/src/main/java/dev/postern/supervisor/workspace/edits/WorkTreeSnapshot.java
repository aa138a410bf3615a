package dev.postern.supervisor.workspace.edits;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.git.FileSelection;
import dev.postern.git.WorkLimits;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.RawPath;
import dev.postern.supervisor.workspace.git.StatusEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;

/**
 * The tree that {@code git add -A} makes of a working tree.
 *
 * <p>That command starts a second git in each submodule, under the submodule's own settings. So this lists the changes
 * and stages them in two steps, which start none.
 *
 * @param problems why the tree lacks some of the changes
 */
public record WorkTreeSnapshot(ObjectId tree, List<String> problems) {
    /** Finding the files that git cannot add takes a few runs of git for each. */
    private static final int MAX_UNREADABLE = 20;

    /** @param complete whether to take everything that a delivery may hold; otherwise only what fits into kept work */
    static WorkTreeSnapshot take(IsolatedGit git, List<StatusEntry> entries, boolean complete) throws IOException {
        List<StatusEntry> unstaged = entries.stream()
                .filter(entry -> entry.change() != StatusEntry.Change.NONE)
                .toList();
        List<StatusEntry> present =
                unstaged.stream().filter(entry -> entry.changedAt() != null).toList();
        List<String> problems = new ArrayList<>();
        Optional<String> limitProblem = complete ? exceededLimit(present) : Optional.empty();
        limitProblem.ifPresent(problems::add);
        List<StatusEntry> chosen = complete && limitProblem.isEmpty() ? present : FileSelection.worthKeeping(present);
        List<String> leftOut = FileSelection.leftOut(present, Set.copyOf(chosen));
        if (!leftOut.isEmpty()) {
            problems.add(FileSelection.omission(leftOut));
        }

        update(git, unstaged.stream().filter(entry -> entry.changedAt() == null).toList(), "--force-remove");
        List<StatusEntry> unreadable = new ArrayList<>();
        add(git, chosen, unreadable);
        if (!unreadable.isEmpty()) {
            problems.add("left out because git cannot add them: "
                    + Text.shortList(unreadable.stream().map(StatusEntry::path).toList()));
        }
        Set<StatusEntry> added = new HashSet<>(chosen);
        unreadable.forEach(added::remove);
        restoreConflicts(
                git,
                present.stream()
                        .filter(entry -> entry.change() == StatusEntry.Change.UNMERGED && !added.contains(entry))
                        .toList());
        return new WorkTreeSnapshot(
                ObjectId.fromString(git.run(List.of(), "write-tree").strip()), problems);
    }

    private static Optional<String> exceededLimit(List<StatusEntry> files) {
        try {
            WorkLimits.check(files.size(), WorkLimits.CHANGED_PATHS, "the number of uncommitted files");
            WorkLimits.checkBytes(
                    files.stream().mapToLong(StatusEntry::size).sum(),
                    WorkLimits.CONTENT_BYTES,
                    "the size of the uncommitted files");
            for (StatusEntry file : files) {
                WorkLimits.checkBytes(file.size(), WorkLimits.FILE_BYTES, "the size of " + file.path());
            }
            return Optional.empty();
        } catch (WorkLimits.Exceeded e) {
            return Optional.of(RunFailure.describe(e));
        }
    }

    /** One file that cannot be read or converted fails the whole command, so the list is bisected to find it. */
    private static void add(IsolatedGit git, List<StatusEntry> files, List<StatusEntry> unreadable) throws IOException {
        try {
            update(git, files, "--add");
        } catch (IsolatedGit.Failure _) {
            if (files.size() == 1 || unreadable.size() >= MAX_UNREADABLE) {
                unreadable.addAll(files);
            } else {
                add(git, files.subList(0, files.size() / 2), unreadable);
                add(git, files.subList(files.size() / 2, files.size()), unreadable);
            }
        }
    }

    /** Git cannot write a tree while a path is unmerged, so an unmerged path that was left out is reset to HEAD. */
    private static void restoreConflicts(IsolatedGit git, List<StatusEntry> files) throws IOException {
        if (!files.isEmpty()) {
            git.run(
                    paths(files),
                    "--literal-pathspecs",
                    "reset",
                    "--quiet",
                    "--pathspec-from-file=-",
                    "--pathspec-file-nul");
        }
    }

    private static void update(IsolatedGit git, List<StatusEntry> files, String mode) throws IOException {
        if (!files.isEmpty()) {
            git.run(paths(files), "update-index", mode, "--replace", "-z", "--stdin");
        }
    }

    private static List<RawPath> paths(List<StatusEntry> files) {
        return files.stream().map(StatusEntry::rawPath).toList();
    }
}
